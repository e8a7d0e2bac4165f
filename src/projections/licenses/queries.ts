import type { Status } from '../../domain/licenses/license.ts';
import { found } from '../../domain/refusal.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { View } from '../audience.ts';
import { type Paging, type Slice, slice } from '../paging.ts';

export interface LicenseRow {
  readonly id: string;
  readonly licensee: string;
  readonly plan: string;
  readonly features: string[];
  readonly status: Status;
  readonly issuedAt: string;
  readonly expiresAt: string | null;
  readonly revokedAt: string | null;
  readonly activatedBy: string | null;
  readonly activatedAt: string | null;
}

const statusAt = (now: Date): Sql =>
  sql`case when revoked_at is not null then 'Revoked' when expires_at <= ${now} then 'Expired' else 'Active' end`;

const columns = (now: Date): Sql => sql`
  id, licensee, plan, features, ${statusAt(now)} as status, issued_at as "issuedAt", expires_at as "expiresAt",
  revoked_at as "revokedAt", holder_id as "activatedBy", activated_at as "activatedAt"`;

export async function findLicense({ db, now }: View, id: string): Promise<LicenseRow | undefined> {
  return (await db.query<LicenseRow>(sql`select ${columns(now)} from licenses where id = ${id}`))[0];
}

export async function requireLicense(view: View, id: string): Promise<LicenseRow> {
  return found(await findLicense(view, id), 'Licence');
}

export function listLicenses(
  { db, now }: View,
  status: Status | undefined,
  paging: Paging,
): Promise<Slice<LicenseRow>> {
  return slice(db, paging, {
    select: columns(now),
    from: sql`licenses where (${status}::text is null or ${statusAt(now)} = ${status})`,
    orderBy: [sql`ordinal`],
  });
}

const MOST_SHOWN = 100;

/** The viewer's licences: those in force first, and then the newest. */
export function ownLicenses({ db, now, viewerId }: View): Promise<LicenseRow[]> {
  return db.query(sql`
    select ${columns(now)} from licenses where holder_id = ${viewerId}
    order by ${statusAt(now)} = 'Active' desc, ordinal desc limit ${MOST_SHOWN}`);
}
