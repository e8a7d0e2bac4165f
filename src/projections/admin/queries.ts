import type { StaffRole } from '../../domain/accounts/roles.ts';
import type { Change } from '../../domain/admin/settings.ts';
import { found } from '../../domain/refusal.ts';
import { empty, type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardFrom, cardOf, type MemberCard } from '../accounts/queries.ts';
import { type Paging, type Slice, slice } from '../paging.ts';

export interface SettingChangeRow {
  readonly admin: MemberCard;
  readonly changedAt: string;
  readonly changes: Change[];
}

export function listSettingChanges(db: Queryable, paging: Paging): Promise<Slice<SettingChangeRow>> {
  return slice(db, paging, {
    select: sql`${cardOf(raw('s.admin_id'))} as admin, s.changed_at as "changedAt", s.changes`,
    from: sql`setting_changes s where true`,
    orderBy: [sql`s.ordinal`],
  });
}

export interface AccountRow {
  readonly card: MemberCard;
  readonly email: string;
  readonly emailVerified: boolean;
  readonly roles: StaffRole[];
  readonly suspended: boolean;
  readonly createdAt: string;
  readonly lastActiveAt: string;
}

export interface AccountFilter {
  /** An id, or words that each occur in the username, name or email. */
  readonly text?: string;
  readonly role?: StaffRole;
  readonly suspended?: boolean;
}

// Admins manage accounts whoever has blocked them, so the audience rule has no say here.
const accounts = sql`members m where not m.closed`;

const accountColumns = sql`
  ${cardFrom('m')} as card, m.email, m.email_verified as "emailVerified", m.suspended,
  array(select role from member_roles r where r.member_id = m.id order by role) as roles,
  m.created_at as "createdAt", m.last_active_at as "lastActiveAt"`;

const ORDERS: Readonly<Record<string, Sql>> = {
  userName: sql`lower(m.username)`,
  lastActiveAt: sql`m.last_active_at`,
};

function matching(text: string): Sql {
  const words = text.split(/\s+/).map((word) => word.replace(/^@/, ''));
  const known = sql`lower(normalize(concat_ws(' ', m.username, m.full_name, m.email)))`;
  return sql`and (m.id::text = lower(${text}) or not exists (
    select from unnest(${words}::text[]) word where strpos(${known}, lower(normalize(word))) = 0))`;
}

export function listAccounts(
  db: Queryable,
  { text, role, suspended }: AccountFilter,
  paging: Paging,
): Promise<Slice<AccountRow>> {
  const order = ORDERS[paging.sortBy];
  return slice(db, paging, {
    select: accountColumns,
    from: sql`${accounts} ${text ? matching(text) : empty}
      ${role ? sql`and m.id in (select member_id from member_roles where role = ${role})` : empty}
      ${suspended === undefined ? empty : sql`and m.suspended = ${suspended}`}`,
    orderBy: [...(order ? [order] : []), sql`m.ordinal`],
  });
}

export async function requireAccount(db: Queryable, id: string): Promise<AccountRow> {
  const [account] = await db.query<AccountRow>(
    sql`select ${accountColumns} from ${accounts} and m.id = ${id}`,
  );
  return found(account, 'Member');
}

/** Staff who cannot sign in. */
export async function suspendedStaffIds(db: Queryable): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    sql`select m.id from member_roles r join members m on m.id = r.member_id where m.suspended`,
  );
  return rows.map(({ id }) => id);
}
