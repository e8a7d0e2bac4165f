import { z } from 'zod';
import { type Aggregate, type EventOf, event } from '../schema.ts';

const BLOCK_SIZE = 1000;

export const stream = (): Aggregate<Block, Event> => ({
  name: 'friendship-ids',
  initial: { first: 0, last: 0 },
  evolve: (_block, { data }) => data,
  lastEventSuffices: true,
});

export const events = {
  FriendshipIdsReserved: event({
    summary: 'A process took a block of friendship numbers to hand out.',
    facts: { first: z.int32(), last: z.int32() },
  }),
};
export type Event = EventOf<typeof events>;

export interface Block {
  readonly first: number;
  readonly last: number;
}

export function reserve({ last }: Block): Event[] {
  return [{ type: 'FriendshipIdsReserved', data: { first: last + 1, last: last + BLOCK_SIZE } }];
}
