import type { Command } from '../../commands/engine/command.ts';
import type { ParticipantStatus } from '../../domain/calls/events.ts';
import { conflict, found, invalid } from '../../domain/refusal.ts';
import type { Topic } from '../../platform/cluster/bus.ts';
import { requireCall } from '../../projections/calls/queries.ts';

export interface Signal {
  readonly callId: string;
  readonly fromUserId: string;
  readonly toUserId: string;
  readonly signal: string | Record<string, unknown>;
}

export const callSignals: Topic<Signal> = { name: 'call-signal' };

/** An offer may go out while the call still rings. */
const isPresent = (status: ParticipantStatus): boolean => status === 'Joined' || status === 'Ringing';

/** Asks the read models each time, so that a block or a suspension holds from the next signal on. */
export async function relaySignal(
  { view, actorId, services }: Command,
  { callId, toUserId, signal }: Omit<Signal, 'fromUserId'>,
): Promise<void> {
  if (toUserId === actorId) throw invalid('toUserId', 'You cannot signal yourself.');
  const { participants } = await requireCall(view, callId);
  const statusOf = (memberId: string): ParticipantStatus =>
    found(participants?.find(({ member }) => member.id === memberId)?.status, 'Participant');
  if (!isPresent(statusOf(actorId))) throw conflict('You are not in this call now.');
  if (!isPresent(statusOf(toUserId))) throw conflict('That member is not in this call now.');
  await services.bus.publish(callSignals, { callId, fromUserId: actorId, toUserId, signal });
}
