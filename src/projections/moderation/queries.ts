import { SEVERITIES, type TargetType } from '../../domain/moderation/moderation.ts';
import { found } from '../../domain/refusal.ts';
import { type Queryable, raw, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import type { Row } from '../engine/table.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import type { cases, moderationLog } from './tables.ts';

// For staff only, and so past the audience rule: a block must not keep anything from a moderator.

export const CASE_STATUSES = ['Open', 'Resolved', 'Dismissed'] as const;
export type CaseStatus = (typeof CASE_STATUSES)[number];
export type CaseKind = Row<typeof cases>['kind'];

export type CaseRow = Row<typeof cases> & {
  readonly status: CaseStatus;
  readonly owner: MemberCard | null;
  readonly reporter: MemberCard | null;
};

const status = sql`case when c.action is null then 'Open' when c.action = 'dismiss' then 'Dismissed' else 'Resolved' end`;
const caseColumns = sql`c.*, ${status} as status, ${cardOf(raw('c.owner_id'))} as owner, ${cardOf(raw('c.reporter_id'))} as reporter`;

export interface CaseFilter {
  readonly status: CaseStatus | 'All';
  readonly severity?: (typeof SEVERITIES)[number];
  readonly targetType?: TargetType;
}

/** The gravest first, and then the newest. */
export function listCases(
  db: Queryable,
  kind: CaseKind,
  filter: CaseFilter,
  paging: Paging,
): Promise<Slice<CaseRow>> {
  const severity = filter.severity && SEVERITIES.indexOf(filter.severity);
  return slice(db, paging, {
    select: caseColumns,
    from: sql`moderation_cases c where c.kind = ${kind} and ${filter.status} in ('All', ${status})
      and c.severity = coalesce(${severity}, c.severity) and c.target_type = coalesce(${filter.targetType}, c.target_type)`,
    orderBy: paging.sortBy === 'severity' ? [sql`c.severity`, sql`c.ordinal`] : [sql`c.ordinal`],
  });
}

export async function requireCase(db: Queryable, kind: CaseKind, id: string): Promise<CaseRow> {
  const [row] = await db.query<CaseRow>(
    sql`select ${caseColumns} from moderation_cases c where id = ${id} and kind = ${kind}`,
  );
  return found(row, kind === 'alert' ? 'Alert' : 'Report');
}

export type LogRow = Row<typeof moderationLog> & { readonly moderator: MemberCard | null };

export function listModerationLog(db: Queryable, paging: Paging): Promise<Slice<LogRow>> {
  return slice(db, paging, {
    select: sql`l.*, ${cardOf(raw('l.moderator_id'))} as moderator`,
    from: sql`moderation_log l where true`,
    orderBy: [sql`l.ordinal`],
  });
}
