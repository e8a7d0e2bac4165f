import * as Call from '../domain/calls/call.ts';
import type { CallType, Event } from '../domain/calls/events.ts';
import { conflict, found, invalid, notFound } from '../domain/refusal.ts';
import { HOUR, later, SECOND } from '../platform/clock.ts';
import { findMembers } from '../projections/accounts/queries.ts';
import { engagedAmong, findStart, requireCall } from '../projections/calls/queries.ts';
import { requireConversationMembers } from '../projections/chat/queries.ts';
import { reachableAmong } from '../projections/privacy/queries.ts';
import { type Command, idFor } from './engine/command.ts';
import { execute, executeInTurn } from './engine/execute.ts';
import { outOfReach } from './privacy.ts';

/** Each participant holds a connection to every other, which does not scale far. */
const MOST_PARTICIPANTS = 32;
/** Counted from the end of ringing. It frees the members of a call that nobody ends. */
const LONGEST_CALL_MS = 4 * HOUR;

export interface CallInput {
  readonly type: CallType;
  readonly recipientId?: string;
  readonly conversationId?: string;
}

async function othersIn({ view, actorId }: Command, conversationId: string): Promise<string[]> {
  const { memberIds } = await requireConversationMembers(view, conversationId);
  if (memberIds.length > MOST_PARTICIPANTS)
    throw invalid('conversationId', `A call is for ${MOST_PARTICIPANTS} members at most.`);
  const others = memberIds.filter((id) => id !== actorId);
  if (others.length === 0) throw conflict('There is nobody else in this conversation.');
  return others;
}

async function namedIn(command: Command, { recipientId, conversationId }: CallInput): Promise<string[]> {
  if (conversationId) {
    const others = await othersIn(command, conversationId);
    if (recipientId && others.some((id) => id !== recipientId))
      throw invalid('recipientId', 'With conversationId, this can only be the one other member in it.');
    return others;
  }
  if (!recipientId) throw invalid('recipientId', 'Either this or conversationId is required.');
  if (recipientId === command.actorId) throw invalid('recipientId', 'You cannot call yourself.');
  return [recipientId];
}

/** Gives the call's id. */
export async function startCall(command: Command, input: CallInput): Promise<string> {
  const { view, actorId, now, services } = command;
  const seenIds = (await findMembers(view, await namedIn(command, input))).map(({ id }) => id);
  if (seenIds.length === 0) throw notFound('Member');
  const wantedIds = await reachableAmong(view, 'whoCanCall', seenIds);
  if (wantedIds.length === 0)
    throw outOfReach('whoCanCall', seenIds.length > 1 ? "These members' settings" : undefined);

  const callId = idFor(command, 'call');
  const ringsUntil = later(now, services.settings.CALL_RING_SECONDS * SECOND);
  const placed = {
    callId,
    callerId: actorId,
    conversationId: input.conversationId,
    type: input.type,
    ringsUntil: ringsUntil.toISOString(),
    lastsUntil: later(ringsUntil, LONGEST_CALL_MS).toISOString(),
  };
  await executeInTurn(command, Call.SWITCHBOARD, async () =>
    Call.start(placed, wantedIds, await engagedAmong(view, [actorId, ...wantedIds])),
  );
  return callId;
}

async function respond(
  command: Command,
  callId: string,
  decide: (call: Call.State, memberId: string, now: Date) => Event[],
): Promise<void> {
  const { view, actorId, services } = command;
  const [, start] = await Promise.all([requireCall(view, callId), findStart(view.db, { callId })]);
  // The time of deciding, not of asking: past the deadline, the member may have been rung by another call.
  await execute(command, Call.stream(found(start, 'Call')), (call) =>
    decide(call, actorId, services.clock.now()),
  );
}

export function acceptCall(command: Command, callId: string): Promise<void> {
  return respond(command, callId, Call.accept);
}

export function declineCall(command: Command, callId: string): Promise<void> {
  return respond(command, callId, Call.decline);
}

export function endCall(command: Command, callId: string): Promise<void> {
  return respond(command, callId, Call.hangUp);
}
