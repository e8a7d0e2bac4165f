import { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const SLOTS = ['Avatar', 'Wallpaper'] as const;
export type Slot = (typeof SLOTS)[number];

export const stream = (memberId: string): Aggregate<State, Event> => ({
  name: `pictures-${memberId}`,
  initial: {},
  evolve: (state, { data }) => ({ ...state, [data.slot]: data.mediaId }),
});

export const events = {
  PictureChanged: event({
    summary: 'A member set or removed their avatar or wallpaper.',
    facts: { memberId: id, slot: z.enum(SLOTS), mediaId: id.optional(), replaces: id.optional() },
  }),
};
export type Event = EventOf<typeof events>;

export type State = Partial<Record<Slot, string>>;

export function change(state: State, memberId: string, slot: Slot, mediaId: string | undefined): Event[] {
  if (state[slot] === mediaId) return [];
  return [{ type: 'PictureChanged', data: { memberId, slot, mediaId, replaces: state[slot] } }];
}

/** Empties a slot, unless another picture has taken it since. */
export function withdraw(state: State, memberId: string, slot: Slot, mediaId: string): Event[] {
  return state[slot] === mediaId ? change(state, memberId, slot, undefined) : [];
}
