import * as CalendarEvent from '../../domain/events/calendar-event.ts';
import { passOn } from '../../domain/events/response.ts';
import { forbidden, invalid } from '../../domain/refusal.ts';
import type { UploadedFile } from '../../platform/media/uploads.ts';
import { momentInZone, spellZone } from '../../platform/time-zones.ts';
import { canSeeEvent } from '../../projections/audience.ts';
import { requireEvent } from '../../projections/events/queries.ts';
import { calendarEvents } from '../../projections/events/tables.ts';
import { findGroupItem } from '../../projections/groups/moderation-queries.ts';
import { preferencesOf } from '../../projections/notifications/queries.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { type Content, content } from '../engine/content.ts';
import { executeInTurn } from '../engine/execute.ts';
import { findActorsGroup, holds, requireWriter } from '../groups/access.ts';
import { authorizeGroupDeletion } from '../groups/moderation.ts';
import { storeCover } from '../media.ts';
import { decideOnEvent, placesAt } from './decide.ts';

/** Its times are ISO 8601, and in the event's time zone unless they carry an offset. */
export type EventInput = Omit<CalendarEvent.Plan, 'coverId' | 'timeZone' | 'visibility'> &
  Partial<Pick<CalendarEvent.Plan, 'timeZone' | 'visibility'>> & { readonly groupId?: string };

function instantOf(field: string, time: string, timeZone: string): string {
  const moment = /T.*[Z+-]/.test(time) ? new Date(time) : momentInZone(time, timeZone);
  if (!moment) throw invalid(field, `The clocks in ${timeZone} skip this time.`);
  return moment.toISOString();
}

const storeCoverOf = (
  command: Command,
  itemId: string,
  files: readonly UploadedFile[],
): Promise<string | undefined> =>
  storeCover(command, files, { use: 'Event', itemId, itemStream: CalendarEvent.streamName(itemId) });

/** Gives the new event's id. */
export async function createEvent(
  command: Command,
  { groupId, ...input }: EventInput,
  files: readonly UploadedFile[] = [],
): Promise<string> {
  const ids = { eventId: idFor(command, 'event'), hostId: command.actorId, groupId };
  if (groupId && (await requireWriter(command, groupId)).needsApproval)
    throw forbidden('In a group whose posts need approval, only moderators can plan events.');
  const timeZone =
    input.timeZone ?? spellZone((await preferencesOf(command.view.db, command.actorId)).timeZone ?? 'UTC');
  const { visibility = groupId ? 'Group' : 'Invited' } = input;
  const plan = {
    ...input,
    timeZone,
    visibility: groupId && visibility === 'Public' ? 'Group' : visibility,
    startsAt: instantOf('startsAt', input.startsAt, timeZone),
    endsAt: input.endsAt && instantOf('endsAt', input.endsAt, timeZone),
    coverId: await storeCoverOf(command, ids.eventId, files),
  };
  await executeInTurn(command, CalendarEvent.streamName(ids.eventId), async () =>
    CalendarEvent.create(ids, plan, command.now),
  );
  return ids.eventId;
}

async function requireHost({ view, actorId }: Command, eventId: string): Promise<void> {
  if ((await requireEvent(view, eventId)).host_id !== actorId)
    throw forbidden('Only its host can change an event.');
}

export async function changeEvent(
  command: Command,
  eventId: string,
  input: CalendarEvent.Changes,
  files: readonly UploadedFile[] = [],
): Promise<void> {
  await requireHost(command, eventId);
  const coverId = (await storeCoverOf(command, eventId, files)) ?? input.coverId;
  await decideOnEvent(command, eventId, async (state) => {
    const { timeZone = state.timeZone, capacity } = input;
    const startsAt = input.startsAt && instantOf('startsAt', input.startsAt, timeZone);
    const endsAt = input.endsAt && instantOf('endsAt', input.endsAt, timeZone);
    const changed = CalendarEvent.change(state, { ...input, startsAt, endsAt, coverId }, command.now);
    const limit = (capacity ?? state.capacity) || Number.POSITIVE_INFINITY;
    const after = { ...state, capacity: limit, ...(startsAt && { startsAt, endsAt: endsAt ?? undefined }) };
    return [...changed, ...passOn(eventId, await placesAt(command, after, limit - state.goingCount))];
  });
}

/** In a group, its host and the moderators can do so even when a block or a removal hides it from them. */
export async function cancelEvent(command: Command, eventId: string): Promise<void> {
  const item = await findGroupItem(command.view.db, { id: eventId });
  const isInCharge =
    item?.itemType === 'Event' &&
    (item.authorId === command.actorId || holds(await findActorsGroup(command, item.groupId), 'Moderator'));
  if (!isInCharge && (await requireEvent(command.view, eventId)).host_id !== command.actorId)
    throw forbidden("Only its host, or its group's moderators, can cancel an event.");
  await callOff(command, eventId);
}

export function callOff(command: AnyCommand, eventId: string): Promise<void> {
  return decideOnEvent(command, eventId, (state) =>
    CalendarEvent.cancel(state, command.actorId, command.now),
  );
}

export function discardEvent(command: AnyCommand, eventId: string): Promise<void> {
  return decideOnEvent(command, eventId, CalendarEvent.discard);
}

export async function deleteEvent(command: Command, eventId: string): Promise<void> {
  if (!(await authorizeGroupDeletion(command, 'Event', eventId))) await requireHost(command, eventId);
  await discardEvent(command, eventId);
}

export const eventContent: Content = content({
  type: 'Event',
  table: calendarEvents,
  audience: canSeeEvent,
  text: ['title', 'description', 'location'],
  media: 'array[item.cover_id]',
  discard: discardEvent,
});
