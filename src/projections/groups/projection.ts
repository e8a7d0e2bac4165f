import type { Recorded } from '../../domain/events.ts';
import { type Ids, type Role, rankOf } from '../../domain/groups/membership.ts';
import { ITEM_TYPES } from '../../domain/groups/moderation.ts';
import type { Sql } from '../../platform/postgres/database.ts';
import { raw, sql } from '../../platform/postgres/database.ts';
import type { Numbered, Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { KeyOf, Row } from '../engine/table.ts';
import { moderationHandlers } from '../moderation/columns.ts';
import { markRowsOf, onSuspension } from '../moderation/suspensions.ts';
import { titledVector } from '../search/lexemes.ts';
import { logHandlers } from './log.ts';
import { BY_GROUP, groupLog, groupPosts, groupReports, groups, memberships } from './tables.ts';

function textsOf({
  data: { name = '', description = '', rules = '' },
}: Recorded<'CommunityGroupCreated' | 'CommunityGroupDescribed'>): Pick<
  Row<typeof groups>,
  'name' | 'description' | 'rules' | 'words'
> {
  return { name, description, rules, words: titledVector(name, description) };
}

const groupHandlers: ProjectionHandlers = {
  CommunityGroupCreated(event, rows) {
    const { data, time, ordinal } = event;
    rows.put(groups, {
      id: data.groupId,
      owner_id: data.byId,
      created_at: time,
      ordinal,
      // The owner's membership comes first, when there is no row to count it in.
      members_count: 1,
      privacy: data.privacy,
      posts_need_approval: data.postsNeedApproval,
      cover_id: data.coverId,
      ...textsOf(event),
    });
  },
  CommunityGroupDescribed: (event, rows) => rows.patch(groups, { id: event.data.groupId }, textsOf(event)),
  CommunityGroupNarrowed: ({ data }, rows) =>
    rows.patch(groups, { id: data.groupId }, { privacy: data.privacy }),
  CommunityGroupApprovalSet: ({ data }, rows) =>
    rows.patch(groups, { id: data.groupId }, { posts_need_approval: data.postsNeedApproval }),
  CommunityGroupCoverChanged: ({ data }, rows) =>
    rows.patch(groups, { id: data.groupId }, { cover_id: data.coverId ?? null }),
  CommunityGroupHandedOver: ({ data }, rows) =>
    rows.patch(groups, { id: data.groupId }, { owner_id: data.ownerId }),
  CommunityGroupDeleted({ data }, rows) {
    rows.remove(groups, { id: data.groupId });
    rows.run(sql`delete from memberships where group_id = ${data.groupId} and ${raw(BY_GROUP)}`);
    for (const { name } of [groupReports, groupLog])
      rows.run(sql`delete from ${raw(name)} where group_id = ${data.groupId}`);
  },
};

const keyOf = ({ groupId, memberId }: Ids): KeyOf<typeof memberships> => ({
  group_id: groupId,
  member_id: memberId,
});

function setStatus(
  { data, time, ordinal }: Numbered & { readonly data: Ids; readonly time: string },
  rows: Rows,
  status: Row<typeof memberships>['status'],
  role: Role = 'Member',
): void {
  const since = { created_at: time, ordinal };
  rows.put(memberships, { ...keyOf(data), ...since, status, role, rank: rankOf(role), notifications: 'All' });
}

function recountMemberships(rows: Rows, memberId: string, isSuspended: boolean, only: Sql = sql`true`): void {
  rows.run(sql`
    with marked as (${markRowsOf('memberships', memberId, isSuspended, sql`status = 'Member' and ${only}`)})
    update groups set members_count = members_count + step from marked where id = marked.group_id`);
}

const membershipHandlers: ProjectionHandlers = {
  MembershipRequested: (event, rows) => setStatus(event, rows, 'Requested'),
  MembershipOffered: (event, rows) => setStatus(event, rows, 'Invited'),
  MembershipBanned: (event, rows) => setStatus(event, rows, 'Banned'),
  MembershipBegan(event, rows) {
    setStatus(event, rows, 'Member', event.data.role);
    rows.increment(groups, { id: event.data.groupId }, { members_count: 1 });
  },
  MembershipEnded({ data }, rows) {
    // One who is suspended has left the count already.
    recountMemberships(rows, data.memberId, false, sql`group_id = ${data.groupId}`);
    rows.remove(memberships, keyOf(data));
    rows.increment(groups, { id: data.groupId }, { members_count: -1 });
  },
  MembershipDeclined: ({ data }, rows) => rows.remove(memberships, keyOf(data)),
  MembershipUnbanned: ({ data }, rows) => rows.remove(memberships, keyOf(data)),
  MembershipRoleChanged: ({ data }, rows) =>
    rows.patch(memberships, keyOf(data), { role: data.role, rank: rankOf(data.role) }),
  MembershipNotificationsSet: ({ data }, rows) =>
    rows.patch(memberships, keyOf(data), { notifications: data.level }),
};

const itemHandlers: ProjectionHandlers = {
  PostCreated({ data, time, ordinal, revision }, rows) {
    if (!data.groupId) return;
    rows.put(groupPosts, {
      post_id: data.postId,
      group_id: data.groupId,
      author_id: data.authorId,
      created_at: time,
      ordinal,
      pinned_ordinal: 0,
      held_revision: data.needsApproval ? revision : -1,
      approved_revision: -1,
    });
  },
  PostEdited({ data, revision }, rows) {
    if (data.needsApproval) rows.patch(groupPosts, { post_id: data.postId }, { held_revision: revision });
  },
  PostDeleted({ data }, rows) {
    if (data.groupId) rows.remove(groupPosts, { post_id: data.postId });
  },
  GroupPostApproved: ({ data }, rows) =>
    rows.patch(groupPosts, { post_id: data.itemId }, { approved_revision: data.revision }),
  GroupPostPinned: ({ data, ordinal }, rows) =>
    rows.patch(groupPosts, { post_id: data.itemId }, { pinned_ordinal: ordinal }),
  GroupPostUnpinned: ({ data }, rows) =>
    rows.patch(groupPosts, { post_id: data.itemId }, { pinned_ordinal: 0 }),
  ReportFiled({ data: { reportId, groupId, targetType, targetId }, ordinal }, rows) {
    const item_type = ITEM_TYPES.find((type) => type === targetType);
    if (groupId && item_type)
      rows.put(groupReports, { id: reportId, group_id: groupId, ordinal, item_id: targetId, item_type });
  },
  GroupReportDismissed: ({ data }, rows) => rows.remove(groupReports, { id: data.reportId }),
};

export const groupsProjection: Projection = {
  name: 'groups',
  version: 1,
  tables: [groups, memberships, groupPosts, groupReports, groupLog],
  on: [
    groupHandlers,
    membershipHandlers,
    itemHandlers,
    logHandlers,
    moderationHandlers({ Group: groups }),
    onSuspension(recountMemberships),
  ],
};
