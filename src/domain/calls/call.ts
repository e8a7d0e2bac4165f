import { conflict, forbidden } from '../refusal.ts';
import type { Aggregate } from '../schema.ts';
import type { CallStatus, Event, Outcome } from './events.ts';

/** Every `CallStarted` is on this one stream, so that of two calls that cross, one comes first. */
export const SWITCHBOARD = 'switchboard';

type Started = Extract<Event, { type: 'CallStarted' }>['data'];
export type Start = Pick<Started, 'callId' | 'callerId' | 'calleeIds' | 'ringsUntil' | 'lastsUntil'>;

/** All that happens to a call after its start. */
export const stream = (start: Start): Aggregate<State, Event> => ({
  name: `call-${start.callId}`,
  initial:
    start.calleeIds.length === 0
      ? { start, status: 'Busy', ringing: [], joined: [] }
      : { start, status: 'Ringing', ringing: start.calleeIds, joined: [start.callerId] },
  evolve,
});

export const erasureStream = (memberId: string): Aggregate<null, Event> => ({
  name: `call-erasure-${memberId}`,
  initial: null,
  evolve: () => null,
});

export interface State {
  readonly start: Start;
  readonly status: CallStatus;
  readonly ringing: string[];
  readonly joined: string[];
}

const without = (ids: readonly string[], memberId: string): string[] => ids.filter((id) => id !== memberId);

function evolve(state: State, { type, data }: Event): State {
  const { ringing, joined } = state;
  switch (type) {
    case 'CallAccepted':
      return {
        ...state,
        status: 'Active',
        ringing: without(ringing, data.memberId),
        joined: [...joined, data.memberId],
      };
    case 'CallDeclined':
      return { ...state, ringing: without(ringing, data.memberId) };
    case 'CallLeft':
      return { ...state, joined: without(joined, data.memberId) };
    case 'CallMissed':
      return { ...state, ringing: [] };
    case 'CallEnded':
      return { ...state, status: data.status, ringing: [], joined: [] };
    default:
      return state;
  }
}

/** `engagedIds` are in another call, or being rung by one. */
export function start(
  placed: Omit<Started, 'calleeIds' | 'busyIds'>,
  wantedIds: readonly string[],
  engagedIds: readonly string[],
): Event[] {
  const busyIds = wantedIds.filter((id) => engagedIds.includes(id));
  const calleeIds = wantedIds.filter((id) => !engagedIds.includes(id));
  if (calleeIds.length > 0 && engagedIds.includes(placed.callerId)) {
    throw conflict('You have a call under way. End or decline it first.');
  }
  return [{ type: 'CallStarted', data: { ...placed, calleeIds, busyIds } }];
}

/** When time alone will next change the call. */
export function nextDeadline({ start, ringing, joined }: State): Date | undefined {
  if (joined.length === 0) return undefined;
  return new Date(ringing.length > 0 ? start.ringsUntil : start.lastsUntil);
}

function stopRinging({ start: { callId, callerId }, ringing }: State): Event[] {
  return ringing.length === 0 ? [] : [{ type: 'CallMissed', data: { callId, callerId, memberIds: ringing } }];
}

function finish(state: State, status: Outcome, endedAt: string): Event[] {
  if (state.joined.length === 0) return [];
  const data = { callId: state.start.callId, status, memberIds: state.joined, endedAt };
  return [...stopRinging(state), { type: 'CallEnded', data }];
}

/** Records the deadlines that have passed. */
export function lapse(state: State, now: Date): Event[] {
  const { ringsUntil, lastsUntil } = state.start;
  if (now < new Date(ringsUntil)) return [];
  if (state.status === 'Ringing') return finish(state, 'Missed', ringsUntil);
  return now < new Date(lastsUntil) ? stopRinging(state) : finish(state, 'Ended', lastsUntil);
}

/** Decides on the call as it stands now, even if a deadline has yet to be recorded. */
function asOf(now: Date, recorded: State, decide: (state: State) => Event[]): Event[] {
  const lapsed = lapse(recorded, now);
  return [...lapsed, ...decide(lapsed.reduce(evolve, recorded))];
}

function requireRinging({ start, ringing }: State, memberId: string): void {
  if (memberId === start.callerId) throw forbidden('You cannot answer a call that you placed.');
  if (!ringing.includes(memberId)) throw conflict('This call is not ringing for you.');
}

function withdraw(state: State, memberId: string, now: Date): Event[] {
  const data = { callId: state.start.callId, memberId };
  if (state.ringing.includes(memberId)) {
    const declined: Event = { type: 'CallDeclined', data };
    const isLastRinging = state.status === 'Ringing' && state.ringing.length === 1;
    return [
      declined,
      ...(isLastRinging ? finish(evolve(state, declined), 'Declined', now.toISOString()) : []),
    ];
  }
  if (!state.joined.includes(memberId)) return [];
  return state.joined.length > 2 ? [{ type: 'CallLeft', data }] : finish(state, 'Ended', now.toISOString());
}

export function accept(recorded: State, memberId: string, now: Date): Event[] {
  return asOf(now, recorded, (state) => {
    requireRinging(state, memberId);
    const isFirst = state.status === 'Ringing';
    return [{ type: 'CallAccepted', data: { callId: state.start.callId, memberId, isFirst } }];
  });
}

export function decline(recorded: State, memberId: string, now: Date): Event[] {
  return asOf(now, recorded, (state) => {
    requireRinging(state, memberId);
    return withdraw(state, memberId, now);
  });
}

/** Both sides often hang up at once, so hanging up on a call that is over is no fault. */
export function hangUp(recorded: State, memberId: string, now: Date): Event[] {
  return asOf(now, recorded, (state) => withdraw(state, memberId, now));
}

/** For a member who may no longer take part. Nobody can see a call without its caller, so it goes with them. */
export function cutOff(recorded: State, memberId: string, now: Date): Event[] {
  return asOf(now, recorded, (state) =>
    memberId === state.start.callerId
      ? finish(state, 'Ended', now.toISOString())
      : withdraw(state, memberId, now),
  );
}

/** For a block. Whoever of the two did not place the call drops out; if neither did, the blocker. */
export function separate(recorded: State, blockerId: string, otherId: string, now: Date): Event[] {
  return asOf(now, recorded, (state) => {
    const present = [state.start.callerId, ...state.ringing, ...state.joined];
    if (!present.includes(blockerId) || !present.includes(otherId)) return [];
    return withdraw(state, blockerId === state.start.callerId ? otherId : blockerId, now);
  });
}
