import { type Database, onlyRow, raw, type Sql, sql } from '../../platform/postgres/database.ts';

export interface Invitee {
  readonly id: string;
  readonly email: string;
  readonly username: string;
}

export interface Choice {
  /** Only these members. */
  readonly ids?: readonly string[];
  /** Those who were invited before this time are chosen too. */
  readonly invitedBefore?: Date;
}

/** An imported member who has never signed in. */
export const isYetToArrive = (memberAlias: string): Sql =>
  sql`(${raw(memberAlias)}.imported and ${raw(memberAlias)}.last_active_at = ${raw(memberAlias)}.created_at)`;

const chosen = ({ ids, invitedBefore }: Choice): Sql => sql`
  members m join vault_credentials c on c.member_id = m.id
  where ${isYetToArrive('m')} and not m.suspended and c.password_hash is null
    and (${ids}::uuid[] is null or m.id = any(${ids})) and (invited_at is null or invited_at < ${invitedBefore})`;

export async function countInvitees(db: Database, choice: Choice): Promise<number> {
  return (await onlyRow<{ count: number }>(db.adHoc, sql`select count(*) from ${chosen(choice)}`)).count;
}

/** In the order of their ids. */
export function listInvitees(
  db: Database,
  choice: Choice,
  afterId: string | undefined,
  limit: number,
): Promise<Invitee[]> {
  return db.adHoc.query(sql`
    select m.id, m.email, m.username from ${chosen(choice)} and (${afterId}::uuid is null or m.id > ${afterId})
    order by m.id limit ${limit}`);
}
