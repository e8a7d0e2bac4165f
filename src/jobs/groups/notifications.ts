import { type AnyCommand, stepOf } from '../../commands/engine/command.ts';
import { type Notice, notify, retractNotice } from '../../commands/notifications.ts';
import type { Recorded } from '../../domain/events.ts';
import type { Ids } from '../../domain/groups/membership.ts';
import { enqueue, job } from '../../platform/queue/queue.ts';
import { findGroupItem } from '../../projections/groups/moderation-queries.ts';
import { listenersOf, listeningModerators } from '../../projections/groups/upkeep-queries.ts';
import { findPostReach } from '../../projections/posts/post-queries.ts';
import type { ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';
import { announcePost } from '../notifications/posts.ts';

const BATCH = 200;

interface Announcement {
  readonly groupId: string;
  readonly postId: string;
  readonly authorId: string;
  readonly after?: { readonly rank: number; readonly ordinal: number };
}

/** One batch of members to a job, so that a large group takes turns with all other work. */
export const announceGroupPost: Job<Announcement> = {
  name: 'announce-group-post',
  lane: 'bulk',
  onRestore: 'keep',
  whose: ({ groupId }) => groupId,
  async run(announcement, command) {
    const { groupId, postId, authorId: senderId, after = { rank: 0, ordinal: 0 } } = announcement;
    const { db } = command.services;
    const members = await listenersOf(db, postId, after, BATCH);
    const notice = { type: 'GroupPostCreated', senderId, context: { groupId, postId } } as const;
    await Promise.all(
      members.map(({ id, wantsIt }) => wantsIt && notify(command, { ...notice, memberId: id })),
    );
    const last = members[BATCH - 1];
    if (!last) return;
    const next = { ...announcement, after: { rank: last.rank, ordinal: last.ordinal } };
    await enqueue(db, [job(announceGroupPost, next)]);
  },
};

async function tellModerators(
  command: AnyCommand,
  groupId: string,
  notice: Omit<Notice, 'memberId'>,
  exceptIds: readonly (string | undefined)[] = [],
): Promise<void> {
  const moderators = await listeningModerators(command.services.db, { groupId });
  const context = { ...notice.context, groupId };
  const told = moderators.filter(({ id }) => !exceptIds.includes(id));
  await Promise.all(told.map(({ id }) => notify(command, { ...notice, context, memberId: id })));
}

/** Called whenever a post may have come a step nearer to being seen: screening and approval come in either order. */
async function moveOn(command: ReactorCommand, postId: string): Promise<void> {
  const post = await findGroupItem(command.services.db, { id: postId });
  if (post?.itemType !== 'Post') return;
  const { groupId, authorId, heldRevision } = post;
  if (heldRevision === null) return command.enqueue(job(announceGroupPost, { groupId, postId, authorId }));
  const context = { postId, kind: 'groupPostPending', revision: heldRevision };
  await tellModerators(command, groupId, { type: 'General', senderId: authorId, context });
}

async function announceJoining({ data }: Recorded<'MembershipBegan'>, command: AnyCommand): Promise<void> {
  const { groupId, memberId, byId, role } = data;
  if (role === 'Owner') return;
  await tellModerators(command, groupId, { type: 'GroupJoined', senderId: memberId }, [byId]);
  if (byId)
    await notify(command, { type: 'GroupJoined', memberId, context: { groupId, kind: 'groupAdmitted' } });
}

/** `revision` tells one request from the member's next. */
const requestNotice = ({ groupId, memberId }: Ids, revision: number): Omit<Notice, 'memberId'> => ({
  type: 'General',
  senderId: memberId,
  context: { groupId, kind: 'groupJoinRequested', revision },
});

async function retractRequest(command: AnyCommand, ids: Ids, revision: number): Promise<void> {
  const moderators = await listeningModerators(command.services.db, { groupId: ids.groupId });
  const notice = requestNotice(ids, revision);
  await Promise.all(moderators.map(({ id }) => retractNotice(command, { ...notice, memberId: id })));
}

/** It looks again afterwards, since a withdrawal may have been handled in between. */
async function announceRequest(
  { data, stream, revision }: Recorded<'MembershipRequested'>,
  command: AnyCommand,
): Promise<void> {
  await tellModerators(command, data.groupId, requestNotice(data, revision));
  const next = (await command.services.store.readStream(stream))[revision + 1];
  if (next?.type === 'MembershipDeclined' && !next.data.byId)
    await retractRequest(stepOf(command, 'retraction'), data, revision);
}

/** Asking again makes no second notification, unless they have been in the group since: then it replaces the first. */
async function announceInvitation(
  { data: { groupId, memberId, byId }, stream, revision }: Recorded<'MembershipOffered'>,
  command: AnyCommand,
): Promise<void> {
  const history = revision > 0 ? (await command.services.store.readStream(stream)).slice(0, revision) : [];
  const stays = history.filter(({ type }) => type === 'MembershipBegan').length;
  const noticeAfter = (count: number): Notice => ({
    type: 'GroupInvite',
    memberId,
    senderId: byId,
    context: { groupId, earlierStays: count || undefined },
  });
  if (stays > 0) await retractNotice(command, noticeAfter(stays - 1));
  await notify(command, noticeAfter(stays));
}

export const groupNotices: ReactorHandlers = {
  MembershipOffered: announceInvitation,
  MembershipRequested: announceRequest,
  MembershipDeclined: ({ data, revision }, command) =>
    !data.byId && retractRequest(command, data, revision - 1),
  MembershipBegan: announceJoining,
  MembershipEnded: ({ data: { groupId, memberId, byId } }, command) =>
    tellModerators(command, groupId, { type: 'GroupLeft', senderId: memberId }, [byId]),
  MembershipRoleChanged: ({ data: { groupId, memberId, byId, role }, revision }, command) =>
    notify(command, {
      type: 'GroupRoleChanged',
      memberId,
      senderId: byId,
      context: { groupId, role, revision },
    }),
  PostCreated: ({ data }, command) => data.groupId && moveOn(command, data.postId),
  PostEdited: ({ data }, command) => data.needsApproval && moveOn(command, data.postId),
  ItemScreened: ({ data }, command) => data.approved && moveOn(command, data.targetId),
  async GroupPostApproved({ data: { groupId, itemId: postId, authorId, revision } }, command) {
    const post = await findPostReach(command.services.db, { id: postId });
    const context = { groupId, postId, kind: 'groupPostApproved', revision };
    await notify(command, { type: 'General', memberId: authorId, context });
    if (post) await announcePost(command, post);
    await moveOn(command, postId);
  },
  GroupItemRemoved({ data: { groupId, authorId, itemId, itemType } }, command) {
    const context = { groupId, itemId, item: itemType.toLowerCase(), kind: 'groupItemRemoved' };
    return notify(command, { type: 'General', memberId: authorId, context });
  },
  ReportFiled({ data: { groupId, targetId, ownerId, reporterId } }, command) {
    const notice = { type: 'General', context: { kind: 'groupReport', itemId: targetId } } as const;
    return groupId && tellModerators(command, groupId, notice, [ownerId, reporterId]);
  },
};
