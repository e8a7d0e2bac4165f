import pMap from 'p-map';
import { viewAs } from '../../commands/command.ts';
import { findSubject, type Pointer } from '../../commands/moderation.ts';
import { notify } from '../../commands/notifications.ts';
import type { Recorded } from '../../domain/events.ts';
import type { Context } from '../../domain/notifications/notification.ts';
import { job } from '../../platform/job-queue.ts';
import { findPostReach } from '../../projections/content/post-queries.ts';
import { adminIds } from '../../projections/members/queries.ts';
import type { Subject } from '../../projections/moderation/subject-queries.ts';
import { visibleFriendIds } from '../../projections/presence/queries.ts';
import type { Reaction, Reactor } from '../engine/reactor.ts';
import { announcePost } from '../notifications/content.ts';
import { screenItem, sendAlertMail } from './jobs.ts';

const isPost = ({ targetType }: Pointer): boolean => targetType === 'Post';
const contextOf = (pointer: Pointer): Context =>
  isPost(pointer) ? { postId: pointer.targetId } : { storyId: pointer.targetId };

function tellReady(reaction: Reaction, pointer: Pointer, { ownerId }: Subject): Promise<void> {
  return notify(reaction, {
    type: isPost(pointer) ? 'PostReady' : 'StoryReady',
    memberId: ownerId,
    context: contextOf(pointer),
  });
}

/** An item and its files are written to different streams, so either may be the last to arrive. */
async function moveOn(reaction: Reaction, pointer: Pointer): Promise<void> {
  const subject = await findSubject(reaction.services.db, pointer);
  const statuses = subject?.media?.map(({ status }) => status) ?? [];
  if (subject?.revision === undefined || statuses.includes('Processing')) return;
  if (!isPost(pointer) && statuses.includes('Failed')) return;
  if (subject.screening === 'Pending')
    reaction.enqueue(job(screenItem, { ...pointer, revision: subject.revision }));
  else if (subject.screening === 'Approved' && statuses.includes('Ready'))
    await tellReady(reaction, pointer, subject);
}

function onFileSettled(
  { data: { use, itemId } }: Recorded<'MediaProcessed' | 'MediaFailed' | 'MediaDeleted'>,
  reaction: Reaction,
): unknown {
  return (use === 'Post' || use === 'Story') && moveOn(reaction, { targetType: use, targetId: itemId });
}

function onPostWritten({ data }: Recorded<'PostCreated' | 'PostEdited'>, reaction: Reaction): unknown {
  return (
    (data.held || data.mediaIds.length > 0) && moveOn(reaction, { targetType: 'Post', targetId: data.postId })
  );
}

/** Says now all that was held back with the item. */
async function release(reaction: Reaction, pointer: Pointer, subject: Subject): Promise<void> {
  const { ownerId: senderId } = subject;
  const post = isPost(pointer)
    ? await findPostReach(reaction.services.db, { id: pointer.targetId })
    : undefined;
  const context = { ...contextOf(pointer), kind: isPost(pointer) ? 'friendPosted' : 'friendPostedStory' };
  await tellReady(reaction, pointer, subject);
  if (post) await announcePost(reaction, post);
  const friends = await visibleFriendIds(viewAs(reaction, senderId));
  await pMap(friends, (memberId) => notify(reaction, { type: 'General', memberId, senderId, context }), {
    concurrency: 500,
  });
}

async function mailAdmins({ services, enqueue }: Reaction, alertId: string): Promise<void> {
  if (!services.settings.ContentModeration__MailAdmins) return;
  for (const adminId of await adminIds(services.db)) enqueue(job(sendAlertMail, { alertId, adminId }));
}

export const screeningReactor: Reactor = {
  name: 'screening',
  on: {
    PostCreated: onPostWritten,
    PostEdited: onPostWritten,
    StoryCreated: ({ data }, reaction) => moveOn(reaction, { targetType: 'Story', targetId: data.storyId }),
    MediaProcessed: onFileSettled,
    MediaFailed: onFileSettled,
    MediaDeleted: onFileSettled,
    ItemFlagged: ({ id }, reaction) => mailAdmins(reaction, id),
    async ItemScreened({ id, data }, reaction) {
      if (data.severity !== 'none') await mailAdmins(reaction, id);
      const subject = await findSubject(reaction.services.db, data);
      if (subject?.revision !== data.revision) return;
      if (data.approved) return release(reaction, data, subject);
      const context = { ...contextOf(data), kind: 'contentRejected', revision: data.revision };
      await notify(reaction, { type: 'General', memberId: data.ownerId, context });
    },
  },
};
