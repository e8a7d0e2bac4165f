import { conflict, type Refusal } from '../refusal.ts';
import type { Aggregate } from '../schema.ts';
import type { Event } from './events.ts';

/** A pair in which nobody writes for this long is over. */
export const SILENT_MINUTES = 30;

export type State = 'talking' | 'parted' | 'forgotten';

/** All that happens to a pair after its match. */
export const stream = (pairId: string): Aggregate<State, Event> => ({
  name: `strangers-${pairId}`,
  initial: 'talking',
  evolve,
  lastEventSuffices: true,
});

function evolve(_state: State, { type }: Event): State {
  if (type === 'StrangersForgotten') return 'forgotten';
  return type === 'StrangersParted' ? 'parted' : 'talking';
}

export interface Pair {
  readonly pairId: string;
  readonly memberIds: string[];
}

type Message = Extract<Event, { type: 'StrangerMessageSent' }>['data'];

/** Takes no reason: a partner who was blocked or suspended must look like one who left. */
export const notPaired = (): Refusal => conflict('You are not in this chat with a stranger now.');

export function write(state: State, message: Message): Event[] {
  if (state !== 'talking') throw notPaired();
  return [{ type: 'StrangerMessageSent', data: message }];
}

export function part(state: State, pair: Pair, leaverId?: string): Event[] {
  return state === 'talking' ? [{ type: 'StrangersParted', data: { ...pair, leaverId } }] : [];
}

export function forget(state: State, pair: Pair): Event[] {
  return state === 'parted' ? [{ type: 'StrangersForgotten', data: pair }] : [];
}
