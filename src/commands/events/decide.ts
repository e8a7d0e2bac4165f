import { isOver, type State, streamName } from '../../domain/events/calendar-event.ts';
import type { Places } from '../../domain/events/response.ts';
import type { DomainEvent } from '../../domain/events.ts';
import { findEventState, firstWaiting } from '../../projections/events/upkeep-queries.ts';
import type { AnyCommand } from '../engine/command.ts';
import { executeInTurn } from '../engine/execute.ts';

/** Decides on an event and its responses, after every earlier decision on them. Does nothing if it has gone. */
export function decideOnEvent(
  command: AnyCommand,
  eventId: string,
  decide: (state: State) => DomainEvent[] | Promise<DomainEvent[]>,
): Promise<void> {
  return executeInTurn(command, streamName(eventId), async () => {
    const state = await findEventState(command.services.db, eventId);
    return state ? decide(state) : [];
  });
}

/** With as many of the waiting as `opening` places could go to. Nobody moves up once the event is off. */
export async function placesAt(
  { services, now }: AnyCommand,
  state: State,
  opening: number,
): Promise<Places> {
  const { ids, capacity = Number.POSITIVE_INFINITY, goingCount, isCancelled } = state;
  const canMoveUp = opening > 0 && !isCancelled && !isOver(state, now);
  const limit = Math.min(opening, Number.MAX_SAFE_INTEGER);
  return {
    free: capacity - goingCount,
    waitingIds: canMoveUp ? await firstWaiting(services.db, ids.eventId, limit) : [],
  };
}
