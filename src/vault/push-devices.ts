import { memberKey } from '../domain/schema.ts';
import { decrypt, encrypt } from '../platform/crypto/cipher.ts';
import { newId } from '../platform/ids.ts';
import { type Queryable, sql } from '../platform/postgres/database.ts';
import { lookup } from '../platform/postgres/lookup.ts';
import type { BrowserSubscription } from '../platform/push/devices.ts';
import type { Session } from './sessions.ts';
import type { Vault } from './vault.ts';

const MOST_DEVICES = 10;

export type PushAddress =
  ({ readonly kind: 'browser' } & BrowserSubscription) | { readonly kind: 'expo'; readonly token: string };

export interface PushDevice {
  readonly id: string;
  readonly sessionId: string;
  readonly registeredAt: string;
  readonly address: PushAddress;
}

interface DeviceRow extends Omit<PushDevice, 'address'> {
  readonly digest: Buffer;
  readonly sealed: Buffer;
}

/**
 * Takes the device from any session that had it, and makes room by forgetting the member's oldest.
 * A device that changes hands gets a new id, which no waiting job knows. Gives nothing if the session has ended.
 */
export async function saveDevice(
  vault: Vault,
  { id: sessionId, memberId }: Pick<Session, 'id' | 'memberId'>,
  address: PushAddress,
  now: Date,
): Promise<{ device: PushDevice; isNew: boolean } | undefined> {
  const digest = vault.digest(address.kind === 'expo' ? address.token : address.endpoint);
  const key = await vault.keys.obtain(memberKey(memberId));
  const sealed = encrypt(key, Buffer.from(JSON.stringify(address)), digest.toString('hex'));
  const freshId = newId();
  const [saved] = await vault.db.query<{ id: string }>(sql`
    insert into vault_push_devices as held (id, digest, member_id, session_id, registered_at, sealed_address)
    select ${freshId}, ${digest}, member_id, id, ${now}, ${sealed} from vault_sessions where id = ${sessionId} for key share
    on conflict (digest) do update set
      id = case when held.member_id = excluded.member_id then held.id else excluded.id end,
      member_id = excluded.member_id, session_id = excluded.session_id,
      registered_at = excluded.registered_at, sealed_address = excluded.sealed_address
    returning id`);
  if (!saved) return undefined;
  await vault.db.query(sql`
    delete from vault_push_devices where id = any(array(
      select id from vault_push_devices where member_id = ${memberId}
      order by registered_at desc, id desc offset ${MOST_DEVICES}))`);
  return {
    device: { id: saved.id, sessionId, registeredAt: now.toISOString(), address },
    isNew: saved.id === freshId,
  };
}

const liveDevices = lookup<{ memberId: string; now: Date }, DeviceRow>(
  { memberId: 'uuid', now: 'timestamptz' },
  ({ memberId, now }) => sql`
    select id, session_id as "sessionId", registered_at as "registeredAt", digest, sealed_address as sealed
    from vault_push_devices d
    where member_id = ${memberId} and (select expires_at > ${now} from vault_sessions s where s.id = d.session_id)
    order by registered_at desc, id desc`,
);

export async function hasDevices(db: Queryable, memberId: string, now: Date): Promise<boolean> {
  return (await liveDevices(db, { memberId, now })).length > 0;
}

/** Newest first, without those whose session has expired. */
export async function devicesOf(vault: Vault, memberId: string, now: Date): Promise<PushDevice[]> {
  const rows = await liveDevices(vault.db, { memberId, now });
  const key = rows.length > 0 && (await vault.keys.read([memberId])).get(memberId);
  if (!key) return [];
  return rows.map(({ digest, sealed, ...device }) => ({
    ...device,
    address: JSON.parse(decrypt(key, sealed, digest.toString('hex')).toString()),
  }));
}

export async function removeDevice(vault: Vault, memberId: string, endpointOrToken: string): Promise<void> {
  await vault.db.query(
    sql`delete from vault_push_devices where digest = ${vault.digest(endpointOrToken)} and member_id = ${memberId}`,
  );
}

/** One that has been registered again since it was found to be gone is kept. */
export async function forgetGoneDevices(db: Queryable, ids: readonly string[], goneAt: Date): Promise<void> {
  if (ids.length === 0) return;
  await db.query(sql`delete from vault_push_devices where id = any(${ids}) and registered_at <= ${goneAt}`);
}
