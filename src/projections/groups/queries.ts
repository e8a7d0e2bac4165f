import type { NotificationLevel, Role, Status } from '../../domain/groups/membership.ts';
import { empty, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import { canSeeMember, type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type MediaCard, mediaCardsOf } from '../media/card-queries.ts';
import { isHeld } from '../moderation/newcomer-queries.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { type FullPost, listPosts } from '../posts/post-queries.ts';
import { matchesTitled } from '../search/titled-queries.ts';
import { awaitsApproval, canFindGroup, canReadGroup } from './audience.ts';
import { BY_GROUP, type groups } from './tables.ts';

/** How far past the start of a page a group's lists are counted, so that a page costs the same in any group. */
export const MOST_COUNTED = 200;

export interface GroupRow extends Omit<Row<typeof groups>, 'words' | 'ordinal' | 'cover_id'> {
  readonly cover: MediaCard[] | null;
  readonly status: Status;
  readonly role: Role | null;
  readonly notifications: NotificationLevel | null;
  readonly can_read: boolean;
}

const groupColumns = (viewer: Viewer): Sql => sql`
  g.id, g.owner_id, g.name, g.description, g.rules, g.privacy, g.posts_need_approval, g.members_count, g.hidden,
  g.created_at, ${mediaCardsOf(raw('array[g.cover_id]'))} as cover, coalesce(mine.status, 'None') as status,
  case when mine.status = 'Member' then mine.role end as role,
  case when mine.status = 'Member' then mine.notifications end as notifications,
  ${canReadGroup(viewer, raw('g.id'))} as can_read`;

const withMembership = (viewer: Viewer): Sql =>
  sql`groups g left join memberships mine on mine.member_id = ${viewer.id} and mine.group_id = g.id`;

type Found = GroupRow & { readonly is_staff: boolean };

const groupById = viewLookup<{ id: string; asStaff: boolean }, Found>(
  { id: 'uuid', asStaff: 'boolean' },
  (viewer, { id, asStaff }) => {
    const isStaff = sql`(${asStaff} and exists (select from member_roles where member_id = ${viewer.id}))`;
    return sql`select ${groupColumns(viewer)}, ${isStaff} as is_staff from ${withMembership(viewer)}
      where g.id = ${id} and (${canFindGroup(viewer, 'g')} or ${isStaff})`;
  },
);

/** With `asStaff`, a viewer who is on the site's staff finds any group. */
export async function findGroup(view: View, id: string, asStaff = false): Promise<Found | undefined> {
  return (await groupById(view, { id, asStaff }))[0];
}

export interface GroupFilter {
  readonly q?: string;
  /** Those that the viewer is in, is invited to or has asked to join. */
  readonly mine?: boolean;
  readonly status?: Status;
}

export function listGroups(
  view: View,
  { q, mine, status }: GroupFilter,
  paging: Paging,
): Promise<Slice<GroupRow>> {
  const viewer = viewerOf(view);
  return slice(view.db.adHoc, paging, {
    select: groupColumns(viewer),
    from: sql`${withMembership(viewer)} where ${canFindGroup(viewer, 'g')}
      ${q ? sql`and ${matchesTitled('g', q)}` : empty}
      ${mine ? sql`and mine.status in ('Member', 'Invited', 'Requested')` : empty}
      ${status ? sql`and coalesce(mine.status, 'None') = ${status}` : empty}`,
    orderBy: paging.sortBy === 'createdAt' ? [sql`g.ordinal`] : [sql`g.members_count`, sql`g.ordinal`],
  });
}

export type RecommendedGroupRow = GroupRow & { readonly friends_count: number };

/** Friends count only where the viewer could read the list of members. */
export function listRecommendedGroups(view: View, paging: Paging): Promise<Slice<RecommendedGroupRow>> {
  const viewer = viewerOf(view);
  const friendsCount = sql`case when g.privacy = 'Public' then coalesce(near.count, 0) else 0 end`;
  return slice(view.db.adHoc, paging, {
    select: sql`${groupColumns(viewer)}, ${friendsCount} as friends_count`,
    from: sql`${withMembership(viewer)} left join (
        select theirs.group_id, count(*) from friendships f join memberships theirs on theirs.member_id = f.friend_id
        where f.member_id = ${viewer.id} and theirs.status = 'Member' and ${canSeeMember(viewer, raw('f.friend_id'))}
        group by theirs.group_id) near on near.group_id = g.id
      where mine.status is null and not ${isHeld(raw('g.owner_id'))} and ${canFindGroup(viewer, 'g')}`,
    orderBy: [friendsCount, sql`g.members_count`, sql`g.ordinal`],
  });
}

export interface MembershipRow {
  readonly member: MemberCard;
  readonly status: Status;
  readonly role: Role;
  readonly created_at: string;
}

/** For a group that the viewer is known to read or to moderate. A block does not keep a ban out of sight. */
export function listMemberships(
  view: View,
  groupId: string,
  status: Status,
  paging: Paging,
): Promise<Slice<MembershipRow>> {
  return slice(view.db, paging, {
    select: sql`${cardOf(raw('m.member_id'))} as member, m.status, m.role, m.created_at`,
    from: sql`memberships m where m.group_id = ${groupId} and m.status = ${status} and ${raw(BY_GROUP)}
      and (m.status = 'Banned' or ${canSeeMember(viewerOf(view), raw('m.member_id'))})`,
    orderBy: [sql`m.rank`, sql`m.ordinal`],
    mostCounted: MOST_COUNTED,
  });
}

/** Pinned posts first, then the newest; or, with `pending`, those that await approval. */
export function listGroupPosts(
  view: View,
  groupId: string,
  pending: boolean,
  paging: Paging,
): Promise<Slice<FullPost>> {
  return listPosts(view, paging, {
    from: sql`group_posts gp, lateral (select * from posts where id = gp.post_id offset 0) p
      where gp.group_id = ${groupId} and ${pending ? empty : raw('not')} ${awaitsApproval('gp')}`,
    orderBy: pending ? [sql`gp.ordinal`] : [sql`gp.pinned_ordinal`, sql`gp.ordinal`],
    mostCounted: MOST_COUNTED,
  });
}
