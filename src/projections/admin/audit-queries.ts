import { empty, raw, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import type { View } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import type { auditLog } from './tables.ts';

export type AuditRow = Row<typeof auditLog> & {
  readonly actor: MemberCard | null;
  readonly member: MemberCard | null;
  readonly note: string | null;
};

/** A moderator's note may name a reporter, so it is kept from the member whom it is about. */
export function listAudit(
  { db, viewerId }: View,
  { actorId, userId, type }: { actorId?: string; userId?: string; type?: string },
  paging: Paging,
): Promise<Slice<AuditRow>> {
  return slice(db, paging, {
    select: sql`a.*, ${cardOf(raw('a.actor_id'))} as actor, ${cardOf(raw('a.member_id'))} as member,
      coalesce(a.reason, (select note from moderation_log l where l.id = a.id and l.owner_id <> ${viewerId})) as note`,
    from: sql`audit_log a where a.type = coalesce(${type}, a.type)
      ${actorId ? sql`and a.actor_id = ${actorId}` : empty} ${userId ? sql`and a.member_id = ${userId}` : empty}`,
    orderBy: [sql`a.ordinal`],
  });
}
