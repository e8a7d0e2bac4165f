import { newCommand } from '../../commands/engine/command.ts';
import { discardEvent } from '../../commands/events/events.ts';
import { dissolveMembership, resumeHandover } from '../../commands/groups/ownership.ts';
import { discardMedia } from '../../commands/media.ts';
import { discardPost } from '../../commands/posts/posts.ts';
import { workThrough } from '../../platform/concurrency/work-through.ts';
import { job } from '../../platform/queue/queue.ts';
import { eventIdsIn } from '../../projections/events/upkeep-queries.ts';
import { findAnyGroup, groupIdsOf, postIdsIn } from '../../projections/groups/upkeep-queries.ts';
import type { ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';

/** Deletes each post and event through its own stream, which erases it as any other deletion does. */
export const emptyGroup: Job<{ groupId: string }> = {
  name: 'empty-group',
  lane: 'erasure',
  onRestore: 'finish',
  maxAttempts: 1000,
  async run({ groupId }, command) {
    const { db } = command.services;
    await workThrough(
      (limit) => eventIdsIn(db, groupId, limit),
      (eventId) => discardEvent(command, eventId),
    );
    await workThrough(
      (limit) => postIdsIn(db, groupId, limit),
      (postId) => discardPost(command, postId),
    );
  },
};

export const leaveAllGroups: Job<{ memberId: string }> = {
  name: 'leave-all-groups',
  lane: 'erasure',
  onRestore: 'finish',
  maxAttempts: 1000,
  async run({ memberId }, { services }) {
    const remaining = (limit: number): Promise<string[]> => groupIdsOf(services.db, memberId, limit);
    await workThrough(remaining, (groupId) =>
      dissolveMembership(newCommand(services, undefined), { groupId, memberId }),
    );
    if ((await remaining(1)).length > 0) throw new Error('A group could not be passed on yet.');
  },
};

/** Something can be written just after its group has been emptied. */
async function sweepIfDeleted(
  { data: { groupId } }: { data: { groupId?: string } },
  { services, enqueue }: ReactorCommand,
): Promise<void> {
  if (groupId && !(await findAnyGroup(services.db, { id: groupId }))) enqueue(job(emptyGroup, { groupId }));
}

export const groupUpkeep: ReactorHandlers = {
  CommunityGroupDeleted: ({ data: { groupId } }, { enqueue }) => enqueue(job(emptyGroup, { groupId })),
  MembershipRoleChanged: resumeHandover,
  PostCreated: sweepIfDeleted,
  CalendarEventCreated: sweepIfDeleted,
  CommunityGroupCoverChanged: ({ data: { replaces } }, command) =>
    replaces && discardMedia(command, replaces),
  MemberDataPurged: ({ data: { memberId } }, { enqueue }) => enqueue(job(leaveAllGroups, { memberId })),
};
