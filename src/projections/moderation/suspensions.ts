import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';

// A suspended member is in no count. Their rows stay, marked `by_suspended`, so that reinstating puts them back.

export type Recount = (rows: Rows, memberId: string, isSuspended: boolean) => void;

export function onSuspension(recount: Recount): ProjectionHandlers {
  return {
    ModeratorActed({ data: { action, targetId } }, rows) {
      if (action === 'suspend' || action === 'reinstate') recount(rows, targetId, action === 'suspend');
    },
  };
}

/** Marks or unmarks a member's rows, and returns those that it changed, each with the `step` for its counters. */
export function markRowsOf(
  table: string,
  memberId: string,
  isSuspended: boolean,
  only: Sql = sql`true`,
): Sql {
  return sql`update ${raw(table)} set by_suspended = ${isSuspended}
    where member_id = ${memberId} and by_suspended <> ${isSuspended} and ${only}
    returning *, ${raw(isSuspended ? '-1' : '1')} as step`;
}
