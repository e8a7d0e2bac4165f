import { onlyRow, type Queryable, sql } from '../platform/postgres/database.ts';
import type { Device } from './sessions.ts';
import type { Vault } from './vault.ts';

const MOST_REMEMBERED = 50;

/** Addresses change with the network and version numbers with each update, so neither makes a device. */
const withoutVersions = ({ userAgent = '' }: Device): string => userAgent.replace(/\d[\d._]*/g, '');

/** Whether this is a device that the member has not used before. Their very first does not count. */
export async function rememberDevice(
  vault: Vault,
  tx: Queryable,
  memberId: string,
  device: Device,
  now: Date,
): Promise<boolean> {
  const digest = vault.digest(`device ${memberId} ${withoutVersions(device)}`);
  const { isNew } = await onlyRow<{ isNew: boolean }>(
    tx,
    sql`with remembered as (
        insert into vault_devices (member_id, digest, seen_at) values (${memberId}, ${digest}, ${now})
        on conflict (member_id, digest) do update set seen_at = excluded.seen_at)
      select coalesce(bool_and(digest <> ${digest}), false) as "isNew" from vault_devices where member_id = ${memberId}`,
  );
  if (isNew) await forgetOldestDevices(tx, memberId);
  return isNew;
}

async function forgetOldestDevices(tx: Queryable, memberId: string): Promise<void> {
  await tx.query(sql`
    delete from vault_devices where member_id = ${memberId} and digest in (
      select digest from vault_devices where member_id = ${memberId} order by seen_at desc offset ${MOST_REMEMBERED})`);
}
