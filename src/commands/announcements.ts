import * as Announcement from '../domain/announcements/announcement.ts';
import * as Progress from '../domain/announcements/progress.ts';
import * as Notification from '../domain/notifications/notification.ts';
import { addresseeIds, requireAnnouncement } from '../projections/announcements/queries.ts';
import { type AnyCommand, type Command, idFor } from './engine/command.ts';
import { execute, stateOf } from './engine/execute.ts';
import { type Notice, notificationIdOf, notify } from './notifications.ts';

/** Other writes take their turn between batches, so this bounds how long they can be kept waiting. */
export const BATCH_SIZE = 250;

/** Gives the new announcement's id. */
export async function announce(command: Command, text: Announcement.Text): Promise<string> {
  const id = idFor(command, 'announcement');
  await execute(command, Announcement.stream(id), (state) =>
    Announcement.make(state, id, command.actorId, text),
  );
  return id;
}

export async function deleteAnnouncement(command: Command, id: string): Promise<void> {
  await execute(command, Announcement.stream(id), (state) => Announcement.remove(state, id));
}

/** It has no sender, whose blocks or closing would hide it, and no text, which would need a key of its own. */
function noticeOf(announcementId: string, memberId: string): Notice {
  return { type: 'SystemAnnouncement', memberId, context: { announcementId } };
}

async function nextBatch(
  { services }: AnyCommand,
  id: string,
  afterId: string | undefined,
): Promise<Progress.Batch> {
  const memberIds = await addresseeIds(services.db, id, afterId, BATCH_SIZE);
  return { afterId, memberIds, isLast: memberIds.length < BATCH_SIZE };
}

/** Tells the next members who have not been told, and gives whether they were the last. */
export async function deliverBatch(command: AnyCommand, id: string): Promise<boolean> {
  await requireAnnouncement(command.services.db, id);
  const { lastMemberId } = await stateOf(command.services, Progress.stream(id));
  const batch = await nextBatch(command, id, lastMemberId);
  await Promise.all(batch.memberIds.map((memberId) => notify(command, noticeOf(id, memberId))));
  const { state } = await execute(command, Progress.stream(id), (progress) =>
    Progress.advance(progress, id, batch),
  );
  return state.isComplete;
}

/** Deletes the notifications of the members after one. Gives the last of them, if more follow. */
export async function withdrawBatch(
  command: AnyCommand,
  id: string,
  afterId: string | undefined,
): Promise<string | undefined> {
  const { memberIds, isLast } = await nextBatch(command, id, afterId);
  await Promise.all(
    memberIds.map((memberId) =>
      execute(command, Notification.stream(notificationIdOf(noticeOf(id, memberId))), (state) =>
        state && state.status !== 'Deleted' ? Notification.remove(state) : [],
      ),
    ),
  );
  return isLast ? undefined : memberIds.at(-1);
}
