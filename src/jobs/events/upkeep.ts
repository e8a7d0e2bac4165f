import { newCommand } from '../../commands/engine/command.ts';
import { callOff } from '../../commands/events/events.ts';
import { dropResponse, restoreResponse } from '../../commands/events/guests.ts';
import { discardMedia } from '../../commands/media.ts';
import { workThrough } from '../../platform/concurrency/work-through.ts';
import { job } from '../../platform/queue/queue.ts';
import {
  eventsAheadBy,
  eventsAnsweredBy,
  eventsToReturnTo,
  eventsToSuspendFrom,
  findStrandedResponse,
  type Scope,
  strandedResponses,
} from '../../projections/events/upkeep-queries.ts';
import type { ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';

/** Someone who can no longer see an event could not give up their place themselves. */
export const dropStrandedResponses: Job<{ scope: Scope; id: string }> = {
  name: 'drop-stranded-responses',
  lane: 'bulk',
  onRestore: 'keep',
  whose: ({ id }) => id,
  async run(within, { services, now }) {
    await workThrough(
      (limit) => strandedResponses(services.db, within, now, limit),
      (ids) => dropResponse(newCommand(services, undefined), ids),
    );
  },
};

/** A suspended member holds no place. It does both halves, since they can be reinstated while it runs. */
export const followSuspension: Job<{ memberId: string }> = {
  name: 'follow-suspension',
  lane: 'bulk',
  onRestore: 'keep',
  async run({ memberId }, { services, now }) {
    await workThrough(
      (limit) => eventsToSuspendFrom(services.db, memberId, now, limit),
      (eventId) =>
        dropResponse(newCommand(services, undefined), { eventId, memberId }, { isSuspended: true }),
    );
    await workThrough(
      (limit) => eventsToReturnTo(services.db, memberId, now, limit),
      (eventId) => restoreResponse(newCommand(services, undefined), { eventId, memberId }),
    );
  },
};

export const leaveAllEvents: Job<{ memberId: string }> = {
  name: 'leave-all-events',
  lane: 'erasure',
  onRestore: 'finish',
  maxAttempts: 1000,
  async run({ memberId }, command) {
    const { services, now } = command;
    await workThrough(
      (limit) => eventsAheadBy(services.db, memberId, now, limit),
      (eventId) => callOff(command, eventId),
    );
    await workThrough(
      (limit) => eventsAnsweredBy(services.db, memberId, limit),
      (eventId) => dropResponse(newCommand(services, undefined), { eventId, memberId }),
    );
  },
};

async function recheck({ services, now, enqueue }: ReactorCommand, ...memberIds: string[]): Promise<void> {
  for (const memberId of memberIds) {
    if (await findStrandedResponse(services.db, { memberId, now }))
      enqueue(job(dropStrandedResponses, { scope: 'member', id: memberId }));
  }
}

export const eventUpkeep: ReactorHandlers = {
  MembershipEnded: ({ data }, command) => recheck(command, data.memberId),
  MembershipBanned: ({ data }, command) => recheck(command, data.memberId),
  MemberBlocked: ({ data }, command) => recheck(command, data.memberId, data.otherId),
  FriendshipEnded: ({ data }, command) => recheck(command, data.memberId, data.otherId),
  CommunityGroupNarrowed: ({ data }, { enqueue }) =>
    enqueue(job(dropStrandedResponses, { scope: 'group', id: data.groupId })),
  CalendarEventVisibilitySet: ({ data }, { enqueue }) =>
    enqueue(job(dropStrandedResponses, { scope: 'event', id: data.eventId })),
  CalendarEventCoverChanged: ({ data: { replaces } }, command) => replaces && discardMedia(command, replaces),
  ModeratorActed: ({ data: { action, targetId: memberId } }, { enqueue }) =>
    (action === 'suspend' || action === 'reinstate') && enqueue(job(followSuspension, { memberId })),
  MemberDataPurged: ({ data: { memberId } }, { enqueue }) => enqueue(job(leaveAllEvents, { memberId })),
};
