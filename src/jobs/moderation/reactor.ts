import pMap from 'p-map';
import { viewAs } from '../../commands/engine/command.ts';
import { findSubject, type Pointer } from '../../commands/moderation/moderation.ts';
import { notify } from '../../commands/notifications.ts';
import type { Recorded } from '../../domain/events.ts';
import { derivedId } from '../../domain/ids.ts';
import type { Context } from '../../domain/notifications/notification.ts';
import { job } from '../../platform/queue/queue.ts';
import { adminIds } from '../../projections/accounts/queries.ts';
import { findGroupItem } from '../../projections/groups/moderation-queries.ts';
import type { Subject } from '../../projections/moderation/subject-queries.ts';
import { findPostReach } from '../../projections/posts/post-queries.ts';
import { visibleFriendIds } from '../../projections/presence/queries.ts';
import type { Reactor, ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import { announcePost } from '../notifications/posts.ts';
import { screenItem, sendAlertMail } from './jobs.ts';

const isPost = ({ targetType }: Pointer): boolean => targetType === 'Post';
const contextOf = (pointer: Pointer): Context =>
  isPost(pointer) ? { postId: pointer.targetId } : { storyId: pointer.targetId };

/** A post that awaits its group's moderators is not live yet. Its author is told when they approve it. */
async function tellReady(command: ReactorCommand, pointer: Pointer, { ownerId }: Subject): Promise<void> {
  const inGroup = await findGroupItem(command.services.db, { id: pointer.targetId });
  if (inGroup && inGroup.heldRevision !== null) return;
  await notify(command, {
    type: isPost(pointer) ? 'PostReady' : 'StoryReady',
    memberId: ownerId,
    context: contextOf(pointer),
  });
}

/** An item and its files are written to different streams, so either may be the last to arrive. */
async function moveOn(command: ReactorCommand, pointer: Pointer): Promise<void> {
  const subject = await findSubject(command.services.db, pointer);
  const statuses = subject?.media?.map(({ status }) => status) ?? [];
  if (subject?.revision === undefined || statuses.includes('Processing')) return;
  if (!isPost(pointer) && statuses.includes('Failed')) return;
  if (subject.screening === 'Pending')
    command.enqueue(job(screenItem, { ...pointer, revision: subject.revision, authorId: subject.ownerId }));
  else if (subject.screening === 'Approved' && statuses.includes('Ready'))
    await tellReady(command, pointer, subject);
}

function onFileSettled(
  { data: { use, itemId } }: Recorded<'MediaProcessed' | 'MediaFailed' | 'MediaDeleted'>,
  command: ReactorCommand,
): unknown {
  return (use === 'Post' || use === 'Story') && moveOn(command, { targetType: use, targetId: itemId });
}

function onPostWritten({ data }: Recorded<'PostCreated' | 'PostEdited'>, command: ReactorCommand): unknown {
  return (
    (data.held || data.mediaIds.length > 0) && moveOn(command, { targetType: 'Post', targetId: data.postId })
  );
}

/** Says now all that was held back with the item. */
async function release(command: ReactorCommand, pointer: Pointer, subject: Subject): Promise<void> {
  const { ownerId: senderId } = subject;
  const post = isPost(pointer)
    ? await findPostReach(command.services.db, { id: pointer.targetId })
    : undefined;
  const context = { ...contextOf(pointer), kind: isPost(pointer) ? 'friendPosted' : 'friendPostedStory' };
  await tellReady(command, pointer, subject);
  const told = post ? await announcePost(command, post) : [];
  // A group tells its own members.
  if (post?.isInGroup) return;
  const friends = (await visibleFriendIds(viewAs(command, senderId))).filter((id) => !told.includes(id));
  await pMap(friends, (memberId) => notify(command, { type: 'General', memberId, senderId, context }), {
    concurrency: 500,
  });
}

async function mailAdmins({ services, enqueue }: ReactorCommand, alertId: string): Promise<void> {
  if (!services.settings.ContentModeration__MailAdmins) return;
  for (const adminId of await adminIds(services.db)) enqueue(job(sendAlertMail, { alertId, adminId }));
}

const handlers: ReactorHandlers = {
  PostCreated: onPostWritten,
  PostEdited: onPostWritten,
  StoryCreated: ({ data }, command) => moveOn(command, { targetType: 'Story', targetId: data.storyId }),
  MediaProcessed: onFileSettled,
  MediaFailed: onFileSettled,
  MediaDeleted: onFileSettled,
  // A wave's first event is the one whose command made its id.
  WaveNoticed: ({ data: { waveId }, metadata }, command) =>
    waveId === derivedId(metadata.commandId, 'wave') && mailAdmins(command, waveId),
  ItemFlagged: ({ id }, command) => mailAdmins(command, id),
  async ItemScreened({ id, data }, command) {
    if (data.severity !== 'none') await mailAdmins(command, id);
    const subject = await findSubject(command.services.db, data);
    if (subject?.revision !== data.revision) return;
    if (data.approved) return release(command, data, subject);
    const context = { ...contextOf(data), kind: 'contentRejected', revision: data.revision };
    await notify(command, { type: 'General', memberId: data.ownerId, context });
  },
};

export const screeningReactor: Reactor = {
  name: 'screening',
  on: [handlers],
};
