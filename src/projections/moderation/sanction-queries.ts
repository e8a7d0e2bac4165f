import type { Outcome } from '../../domain/moderation/appeal.ts';
import { found } from '../../domain/refusal.ts';
import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import type { View } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import type { appeals, sanctions } from './tables.ts';

export type AppealStatus = 'Open' | Outcome;

export type SanctionRow = Row<typeof sanctions> & {
  readonly appeal_status: AppealStatus | null;
  readonly answer: string | null;
};

const appealStatus = sql`coalesce(a.outcome, 'Open')`;
const sanctionColumns = sql`s.*, case when a.id is not null then ${appealStatus} end as appeal_status, a.answer`;
const withAppeals = sql`sanctions s left join appeals a using (id)`;

async function findWhere(db: Queryable, condition: Sql): Promise<SanctionRow | undefined> {
  const statement = sql`select ${sanctionColumns} from ${withAppeals} where ${condition} order by s.ordinal desc limit 1`;
  return (await db.query<SanctionRow>(statement))[0];
}

export const findSanction = (db: Queryable, id: string): Promise<SanctionRow | undefined> =>
  findWhere(db, sql`s.id = ${id}`);

/** A suspension from format 1 has none. */
export const findSuspension = (db: Queryable, memberId: string): Promise<SanctionRow | undefined> =>
  findWhere(db, sql`s.owner_id = ${memberId} and s.action = 'suspend' and not s.is_lifted`);

export function listSanctions(db: Queryable, memberId: string, paging: Paging): Promise<Slice<SanctionRow>> {
  return slice(db, paging, {
    select: sanctionColumns,
    from: sql`${withAppeals} where s.owner_id = ${memberId}`,
    orderBy: [sql`s.ordinal`],
  });
}

export async function idsOfThoseDueBack({ db, now }: View, limit: number): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    sql`select distinct owner_id as id from sanctions where until <= ${now} and not is_lifted limit ${limit}`,
  );
  return rows.map(({ id }) => id);
}

export type AppealRow = Row<typeof appeals> & {
  readonly status: AppealStatus;
  readonly member: MemberCard;
  readonly reason: string | null;
  readonly case_id: string | null;
};

const appealColumns = sql`a.*, ${appealStatus} as status, ${cardOf(raw('a.owner_id'))} as member,
  (select reason from sanctions s where s.id = a.id) as reason,
  (select case_id from moderation_log l where l.target_id = a.target_id and l.action = a.action and l.ordinal < a.ordinal
    order by l.ordinal desc limit 1) as case_id`;

export function listAppeals(
  { db, viewerId }: View,
  status: AppealStatus | 'All',
  paging: Paging,
): Promise<Slice<AppealRow>> {
  return slice(db, paging, {
    select: appealColumns,
    from: sql`appeals a where ${status} in ('All', ${appealStatus}) and a.owner_id <> ${viewerId}`,
    orderBy: [sql`a.ordinal`],
  });
}

export async function requireAppeal(db: Queryable, id: string): Promise<AppealRow> {
  const [row] = await db.query<AppealRow>(sql`select ${appealColumns} from appeals a where a.id = ${id}`);
  return found(row, 'Appeal');
}
