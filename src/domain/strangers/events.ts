import { z } from 'zod';
import { derivedId } from '../ids.ts';
import { writing } from '../moderation/targets.ts';
import { type EventOf, event, id, instant, itemKey } from '../schema.ts';

const pair = { pairId: id, memberIds: z.array(id) };

/** Seals all that one side writes. Either side could test guesses against it, so neither may see it. */
export const keyIdOf = (pairId: string, memberId: string): string =>
  derivedId('stranger text', pairId, memberId);

export const events = {
  StrangerQueued: event({
    summary: 'A member began or went on waiting for a stranger, other than the one in `skippedId`.',
    facts: { memberId: id, waitsUntil: instant, skippedId: id.optional() },
  }),
  StrangerUnqueued: event({ summary: 'A member stopped waiting for a stranger.', facts: { memberId: id } }),
  StrangersMatched: event({
    summary: 'Two members were paired. Neither may ever be shown this event, or any other of their pair.',
    facts: pair,
  }),
  StrangerMessageSent: event({
    summary: 'One of a pair wrote to the other.',
    facts: { pairId: id, messageId: id, senderId: id, recipientId: id, keyId: id },
    personal: { fields: { content: z.string() }, key: ({ keyId, senderId }) => itemKey(keyId, senderId) },
    forOthers: ({ senderId, content }) => writing('Member', senderId, senderId, { content }),
  }),
  StrangersParted: event({
    summary: 'A pair ended: one of them left, or else it fell silent or was ended for them.',
    facts: { ...pair, leaverId: id.optional() },
  }),
  StrangersForgotten: event({
    summary: 'An ended pair was dropped, with all that it wrote.',
    facts: pair,
    // The pair's own id finds the answers that were stored for retries, which hold text too.
    erases: ({ pairId, memberIds }) => [pairId, ...memberIds.map((memberId) => keyIdOf(pairId, memberId))],
  }),
};
export type Event = EventOf<typeof events>;
