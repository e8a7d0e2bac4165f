import pMap from 'p-map';
import { NIL } from 'uuid';
import { decideOnEvent } from '../../commands/events/decide.ts';
import { notify } from '../../commands/notifications.ts';
import { remind } from '../../domain/events/calendar-event.ts';
import type { Response } from '../../domain/events/response.ts';
import type { Recorded } from '../../domain/events.ts';
import type { Context } from '../../domain/notifications/notification.ts';
import { MINUTE } from '../../platform/clock.ts';
import { enqueue, job } from '../../platform/queue/queue.ts';
import {
  eventsToRemindOf,
  findEventState,
  guestsAfter,
  undecidedAfter,
} from '../../projections/events/upkeep-queries.ts';
import type { ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import type { Schedule } from '../engine/schedule.ts';
import type { Job } from '../engine/worker.ts';

const BATCH = 200;

const TOLD_OF = {
  EventUpdated: ['Going', 'Maybe', 'Waitlisted'],
  EventCancelled: ['Going', 'Maybe', 'Waitlisted'],
  EventReminder: ['Going', 'Maybe'],
} satisfies Record<string, Response[]>;

interface News {
  readonly type: keyof typeof TOLD_OF;
  readonly context: Context & { readonly eventId: string };
  /** Who brought it about, and so knows. */
  readonly byId?: string;
  readonly afterId?: string;
}

/** One batch of guests to a job. The host is in the first. */
export const tellGuests: Job<News> = {
  name: 'tell-guests',
  lane: 'bulk',
  onRestore: 'keep',
  whose: ({ context }) => context.eventId,
  async run(news, command) {
    const { type, context, byId, afterId } = news;
    const { db } = command.services;
    const state = await findEventState(db, context.eventId);
    if (!state) return;
    if (type === 'EventReminder' && (state.isCancelled || state.startsAt !== context.startsAt)) return;
    const guestIds = await guestsAfter(db, context.eventId, TOLD_OF[type], afterId ?? NIL, BATCH);
    const told = new Set(afterId ? guestIds : [state.ids.hostId, ...guestIds]);
    await Promise.all(
      [...told].map((memberId) => memberId !== byId && notify(command, { type, memberId, context })),
    );
    if (guestIds.length === BATCH)
      await enqueue(db, [job(tellGuests, { ...news, afterId: guestIds.at(-1) })]);
  },
};

/** From the host, so that a mute and the limits on newcomers hold for those who never showed an interest. */
export const tellUndecided: Job<{ eventId: string; hostId: string; byId?: string; afterId?: string }> = {
  name: 'tell-undecided',
  lane: 'bulk',
  onRestore: 'keep',
  whose: ({ eventId }) => eventId,
  async run(news, command) {
    const { eventId, hostId, byId, afterId = NIL } = news;
    const { db } = command.services;
    const memberIds = await undecidedAfter(db, eventId, afterId, BATCH);
    const notice = { type: 'EventCancelled', senderId: hostId, context: { eventId } } as const;
    await Promise.all(
      memberIds.map((memberId) => memberId !== byId && notify(command, { ...notice, memberId })),
    );
    if (memberIds.length === BATCH)
      await enqueue(db, [job(tellUndecided, { ...news, afterId: memberIds.at(-1) })]);
  },
};

/** That a reminder is due is recorded in the event's stream, so it goes out once, whichever node notices. */
export const remindOfEvents: Schedule = {
  name: 'remind-of-events',
  lane: 'bulk',
  onRestore: 'keep',
  everyMs: MINUTE,
  async run(_period, command) {
    const eventIds = await eventsToRemindOf(command.services.db, command.now);
    await pMap(
      eventIds,
      (eventId) => decideOnEvent(command, eventId, (state) => remind(state, command.now)),
      {
        concurrency: 10,
      },
    );
  },
};

/** The changes of one request make one notification. */
function announceChange(
  { data: { eventId, hostId }, metadata }: Recorded<'CalendarEventDescribed' | 'CalendarEventRescheduled'>,
  { enqueue }: ReactorCommand,
): void {
  enqueue(
    job(tellGuests, {
      type: 'EventUpdated',
      context: { eventId, changeId: metadata.commandId },
      byId: hostId,
    }),
  );
}

export const eventNotices: ReactorHandlers = {
  CalendarInvitationSent: ({ data: { eventId, memberId, byId } }, command) =>
    notify(command, { type: 'EventInvite', memberId, senderId: byId, context: { eventId } }),
  CalendarEventDescribed: announceChange,
  CalendarEventRescheduled: announceChange,
  CalendarEventCancelled({ data: { eventId, hostId, byId } }, { enqueue }) {
    enqueue(job(tellGuests, { type: 'EventCancelled', context: { eventId }, byId }));
    enqueue(job(tellUndecided, { eventId, hostId, byId }));
  },
  CalendarEventReminderDue: ({ data: { eventId, startsAt, hours } }, { enqueue }) =>
    enqueue(job(tellGuests, { type: 'EventReminder', context: { eventId, startsAt, hours } })),
  CalendarPlacePassedOn: ({ data: { eventId, memberId }, revision }, command) =>
    notify(command, {
      type: 'EventUpdated',
      memberId,
      context: { eventId, kind: 'eventPlaceGiven', revision },
    }),
};
