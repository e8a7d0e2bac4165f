import { KEPT_DAYS } from '../../domain/moderation/evidence.ts';
import { type CaseType, SEVERITIES } from '../../domain/moderation/moderation.ts';
import { found } from '../../domain/refusal.ts';
import { DAY, earlier } from '../../platform/clock.ts';
import { empty, type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import type { View } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type MediaCard, mediaCardsOf } from '../media/card-queries.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import type { cases, evidence, moderationLog } from './tables.ts';

// For staff only, and so past the audience rule: a block must not keep anything from a moderator.

export const CASE_STATUSES = ['Open', 'Resolved', 'Dismissed'] as const;
export type CaseStatus = (typeof CASE_STATUSES)[number];
export type CaseKind = 'report' | 'alert';

export const MOST_LISTED_IN_A_CASE = 20;
const MOST = raw(String(MOST_LISTED_IN_A_CASE));

export interface History {
  readonly cases: number;
  readonly warnings: number;
  readonly removals: number;
  readonly suspensions: number;
}

export type CaseRow = Row<typeof cases> & {
  readonly status: CaseStatus;
  readonly version: number;
  readonly is_expired: boolean;
  readonly owner: MemberCard | null;
  readonly history: History;
  readonly reports_count: number;
  readonly reports: { id: string; reporter: MemberCard | null; reason: string | null; createdAt: string }[];
  readonly evidence: { text: string; media: MediaCard[] | null; keptAt: string }[];
  readonly wave: { size: number; suspended: number; members: MemberCard[] } | null;
};

/** Leaves out the sanctions that were overturned on appeal. */
export function historyOf(memberId: Sql): Sql {
  const count = (actions: string): Sql => sql`count(*) filter (where past.action in (${raw(actions)}))`;
  return sql`(
    select json_build_object('cases', (select count(*) from moderation_cases raised where raised.owner_id = ${memberId}),
      'warnings', ${count("'warn'")}, 'removals', ${count("'hide', 'delete'")}, 'suspensions', ${count("'suspend'")})
    from sanctions past where past.owner_id = ${memberId}
      and not exists (select from appeals won where won.id = past.id and won.outcome = 'Accepted'))`;
}

const isExpired = (now: Date): Sql => sql`coalesce(c.closed_at <= ${earlier(now, KEPT_DAYS * DAY)}, false)`;
const status = sql`case when c.action is null then 'Open' when c.action = 'dismiss' then 'Dismissed' else 'Resolved' end`;
const filed = sql`moderation_reports r where r.case_id = c.id and r.reporter_id is not null`;
const inWave = sql`sign_ups s join members m on m.id = s.member_id where s.wave_id = c.id`;

const caseColumns = (now: Date): Sql => sql`
  c.*, ${status} as status, ${isExpired(now)} as is_expired, ${cardOf(raw('c.owner_id'))} as owner,
  ${historyOf(raw('c.owner_id'))} as history,
  (select count(*) from moderation_log l where l.target_id = c.target_id) as version,
  (select count(*) from ${filed}) as reports_count,
  to_json(array(
    select json_build_object('id', r.id, 'reporter', ${cardOf(raw('r.reporter_id'))}, 'reason', r.reason, 'createdAt', r.created_at)
    from ${filed} order by r.ordinal limit ${MOST})) as reports,
  to_json(array(
    select json_build_object('text', e.text, 'media', ${mediaCardsOf(raw('e.media_ids'))}, 'keptAt', e.created_at)
    from moderation_evidence e where e.case_id = c.id and not ${isExpired(now)} order by e.ordinal limit ${MOST})) as evidence,
  case when c.target_type = 'Wave' then (
    select json_build_object('size', count(*), 'suspended', count(*) filter (where m.suspended),
      'members', array(select ${cardOf(raw('m.id'))} from ${inWave} order by m.ordinal limit ${MOST}))
    from ${inWave}) end as wave`;

export interface CaseFilter {
  readonly status: CaseStatus | 'All';
  readonly severity?: (typeof SEVERITIES)[number];
  readonly targetType?: CaseType;
  readonly userId?: string;
}

/** The gravest first, and then the newest. Nobody is shown a case about themselves. */
export function listCases(
  { db, viewerId, now }: View,
  kind: CaseKind,
  filter: CaseFilter,
  paging: Paging,
): Promise<Slice<CaseRow>> {
  const severity = filter.severity && SEVERITIES.indexOf(filter.severity);
  return slice(db, paging, {
    select: caseColumns(now),
    from: sql`moderation_cases c where c.${raw(`has_${kind}`)} and ${filter.status} in ('All', ${status})
      and c.severity = coalesce(${severity}, c.severity) and c.target_type = coalesce(${filter.targetType}, c.target_type)
      and c.owner_id <> ${viewerId} ${filter.userId ? sql`and c.owner_id = ${filter.userId}` : empty}`,
    orderBy: paging.sortBy === 'severity' ? [sql`c.severity`, sql`c.ordinal`] : [sql`c.ordinal`],
  });
}

/** By the id of any of its reports or alerts. */
export async function requireCase({ db, now }: View, id: string): Promise<CaseRow> {
  const [row] = await db.query<CaseRow>(sql`
    select ${caseColumns(now)} from moderation_cases c where c.id = (select case_id from moderation_reports where id = ${id})`);
  return found(row, 'Case');
}

export async function findOpenCaseId(db: Queryable, targetId: string): Promise<string | undefined> {
  const statement = sql`select id from moderation_cases where target_id = ${targetId} and closed_at is null`;
  return (await db.query<{ id: string }>(statement))[0]?.id;
}

/** The requests by which others have reported a member or what they made. */
export async function requestsReporting(db: Queryable, ownerId: string): Promise<string[]> {
  const rows = await db.query<{ id: string | null }>(sql`
    select r.request_id as id from moderation_cases c join moderation_reports r on r.case_id = c.id
    where c.owner_id = ${ownerId}`);
  return rows.flatMap(({ id }) => id ?? []);
}

export async function findLatestEvidence(
  db: Queryable,
  caseId: string,
): Promise<Row<typeof evidence> | undefined> {
  const statement = sql`select * from moderation_evidence where case_id = ${caseId} order by ordinal desc limit 1`;
  return (await db.query<Row<typeof evidence>>(statement))[0];
}

export async function expiredEvidenceIds({ db, now }: View, limit: number): Promise<string[]> {
  const rows = await db.query<{ id: string }>(sql`
    select e.id from moderation_evidence e join moderation_cases c on c.id = e.case_id where ${isExpired(now)} limit ${limit}`);
  return rows.map(({ id }) => id);
}

export type LogRow = Row<typeof moderationLog> & { readonly moderator: MemberCard | null };

/** As with cases, nobody is shown what was decided about themselves. */
export function listModerationLog(
  { db, viewerId }: View,
  ownerId: string | undefined,
  paging: Paging,
): Promise<Slice<LogRow>> {
  return slice(db, paging, {
    select: sql`l.*, ${cardOf(raw('l.moderator_id'))} as moderator`,
    from: sql`moderation_log l where l.owner_id <> ${viewerId} ${ownerId ? sql`and l.owner_id = ${ownerId}` : empty}`,
    orderBy: [sql`l.ordinal`],
  });
}
