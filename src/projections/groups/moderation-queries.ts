import type { ItemType } from '../../domain/groups/moderation.ts';
import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import type { View } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { awaitsApproval } from './audience.ts';
import type { groupLog } from './tables.ts';

// Past the audience rule: a block must not shield anyone from a group's moderators, nor a ban keep authors from their own words.

export interface GroupItem {
  readonly itemType: ItemType;
  readonly itemId: string;
  readonly groupId: string;
  readonly authorId: string;
  /** The revision of a post that awaits approval. */
  readonly heldRevision: number | null;
}

const itemWithId = (id: Sql): Sql => sql`
  select 'Post' as "itemType", post_id as "itemId", group_id as "groupId", author_id as "authorId",
    case when ${awaitsApproval('gp')} then held_revision end as "heldRevision"
  from group_posts gp where post_id = ${id}
  union all select 'Comment', c.id, gp.group_id, c.author_id, null
  from comments c join group_posts gp using (post_id) where c.id = ${id} and not c.deleted
  union all select 'Event', e.id, e.group_id, e.host_id, null
  from calendar_events e where e.id = ${id} and e.group_id is not null`;

export const findGroupItem = lookupOne<{ id: string }, GroupItem>({ id: 'uuid' }, ({ id }) => itemWithId(id));

export type GroupReportRow = GroupItem & {
  readonly id: string;
  readonly author: MemberCard | null;
  readonly reason: string | null;
  readonly reported_text: string | null;
  readonly created_at: string;
};

/** Evidence has the time of the report that it was kept for, and is kept anew only when the item has changed. */
const reportColumns = sql`r.id, item.*, ${cardOf(raw('item."authorId"'))} as author, c.reason, c.created_at,
  (select text from moderation_evidence where case_id = c.case_id and created_at <= c.created_at
    order by ordinal desc limit 1) as reported_text`;

/** Nobody is shown a report of their own writing. */
const openReports = ({ viewerId }: View, groupId: string): Sql => sql`
  group_reports r join moderation_reports c using (id) join moderation_cases k on k.id = c.case_id, lateral (${itemWithId(raw('r.item_id'))}) item
  where r.group_id = ${groupId} and k.closed_at is null and item."authorId" <> ${viewerId}`;

export function listGroupReports(
  view: View,
  groupId: string,
  paging: Paging,
): Promise<Slice<GroupReportRow>> {
  return slice(view.db, paging, {
    select: reportColumns,
    from: openReports(view, groupId),
    orderBy: [sql`r.ordinal`],
  });
}

export async function findGroupReport(
  view: View,
  groupId: string,
  id: string,
): Promise<GroupReportRow | undefined> {
  const statement = sql`select ${reportColumns} from ${openReports(view, groupId)} and r.id = ${id}`;
  return (await view.db.query<GroupReportRow>(statement))[0];
}

export type GroupLogRow = Row<typeof groupLog> & {
  readonly moderator: MemberCard | null;
  readonly member: MemberCard | null;
};

export function listGroupLog(db: Queryable, groupId: string, paging: Paging): Promise<Slice<GroupLogRow>> {
  return slice(db, paging, {
    select: sql`l.*, ${cardOf(raw('l.by_id'))} as moderator, ${cardOf(raw('l.member_id'))} as member`,
    from: sql`group_log l where l.group_id = ${groupId}`,
    orderBy: [sql`l.ordinal`],
  });
}

export interface Contribution {
  readonly type: ItemType;
  readonly id: string;
  readonly groupId: string;
  readonly text: string;
  readonly createdAt: string;
}

/** The viewer's own words in any group, and nothing of the group's. */
export function listContributions({ db, viewerId }: View, paging: Paging): Promise<Slice<Contribution>> {
  return slice(db, paging, {
    select: sql`type, id, group_id as "groupId", text, created_at as "createdAt"`,
    from: sql`(
      select 'Post' as type, p.id, gp.group_id, p.caption as text, p.created_at, p.ordinal
      from group_posts gp join posts p on p.id = gp.post_id where gp.author_id = ${viewerId}
      union all select 'Comment', c.id, gp.group_id, c.content, c.created_at, c.ordinal
      from comments c join group_posts gp using (post_id) where c.author_id = ${viewerId} and not c.deleted
      union all select 'Event', id, group_id, title, created_at, ordinal
      from calendar_events where host_id = ${viewerId} and group_id is not null) own where true`,
    orderBy: [sql`ordinal`],
  });
}
