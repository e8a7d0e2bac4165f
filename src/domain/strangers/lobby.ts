import type { Event } from './events.ts';

/** All waiting and matching is on this one stream, so that nobody can be matched twice. */
export const LOBBY = 'stranger-lobby';

export interface Arrival {
  readonly memberId: string;
  readonly waitsUntil: string;
  readonly skippedId?: string;
}

export interface Options {
  readonly isPaired: boolean;
  /** Someone who is waiting, and whom the member may meet. */
  readonly candidateId: string | undefined;
}

export function arrive(arrival: Arrival, { isPaired, candidateId }: Options, pairId: string): Event[] {
  if (isPaired) return [];
  if (!candidateId) return [{ type: 'StrangerQueued', data: arrival }];
  return [{ type: 'StrangersMatched', data: { pairId, memberIds: [candidateId, arrival.memberId] } }];
}

export function depart(memberId: string, isQueued: boolean): Event[] {
  return isQueued ? [{ type: 'StrangerUnqueued', data: { memberId } }] : [];
}
