import { requireAhead } from '../../domain/events/calendar-event.ts';
import * as Invitation from '../../domain/events/invitation.ts';
import * as Response from '../../domain/events/response.ts';
import { forbidden, found, invalid } from '../../domain/refusal.ts';
import { findEvent, requireEvent } from '../../projections/events/queries.ts';
import {
  findEventState,
  findResponse,
  findSuspendedResponse,
} from '../../projections/events/upkeep-queries.ts';
import { requireAllMembers } from '../accounts/members.ts';
import { type AnyCommand, type Command, viewAs } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { decideOnEvent, placesAt } from './decide.ts';

export async function respondToEvent(
  command: Command,
  eventId: string,
  answer: Response.Answer,
): Promise<void> {
  await requireEvent(command.view, eventId);
  const ids = { eventId, memberId: command.actorId };
  await decideOnEvent(command, eventId, async (state) => {
    requireAhead(state, command.now);
    const before = await findResponse(command.view.db, eventId, ids.memberId);
    return Response.respond(before, ids, answer, await placesAt(command, state, before === 'Going' ? 1 : 0));
  });
}

interface Guest {
  readonly eventId: string;
  readonly memberId: string;
}

export function dropResponse(command: AnyCommand, ids: Guest, { isSuspended = false } = {}): Promise<void> {
  return decideOnEvent(command, ids.eventId, async (state) => {
    const before = await findResponse(command.view.db, ids.eventId, ids.memberId);
    return Response.drop(before, ids, await placesAt(command, state, 1), isSuspended);
  });
}

/** Gives again the response that a suspension dropped. If the places have gone meanwhile, they join the queue. */
export function restoreResponse(command: AnyCommand, ids: Guest): Promise<void> {
  return decideOnEvent(command, ids.eventId, async (state) => {
    const given = await findSuspendedResponse(command.view.db, ids.eventId, ids.memberId);
    if (!given) return [];
    const answer = given === 'Waitlisted' ? 'Going' : given;
    return Response.respond(undefined, ids, answer, await placesAt(command, state, 0));
  });
}

/** Only the host's invitation lets someone see an event, and never one in a group. */
export async function inviteToEvent(
  command: Command,
  eventId: string,
  userIds: readonly string[],
): Promise<void> {
  const { view, actorId: byId } = command;
  const { host_id, visibility } = await requireEvent(view, eventId);
  requireAhead(found(await findEventState(view.db, eventId), 'Event'), command.now);
  const isOpen = visibility === 'Public' || visibility === 'Group';
  if (!isOpen && host_id !== byId) throw forbidden('Only its host can invite to this event.');

  const memberIds = (await requireAllMembers(command, 'userIds', userIds)).filter(
    (id) => id !== host_id && id !== byId,
  );
  if (visibility === 'Group') {
    const seen = await Promise.all(memberIds.map((id) => findEvent(viewAs(command, id), eventId)));
    const outsider = memberIds.find((_, index) => !seen[index]);
    if (outsider)
      throw invalid('userIds', `The member ${outsider} cannot be invited to this group's events.`);
  }
  await Promise.all(
    memberIds.map((memberId) => {
      const invitation = { eventId, memberId, byId };
      return execute(command, Invitation.stream(invitation), (inviterId) =>
        Invitation.invite(inviterId, invitation, host_id),
      );
    }),
  );
}
