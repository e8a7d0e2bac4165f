import { z } from 'zod';
import { REACTIONS, type Reaction } from '../posts/reaction.ts';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const stream = ({ messageId, memberId }: Ids): Aggregate<State, Event> => ({
  name: `messageReaction-${messageId}_${memberId}`,
  initial: null,
  evolve: (_state, { data }) => data.reaction,
  lastEventSuffices: true,
});

const ids = { messageId: id, conversationId: id, memberId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;

export const events = {
  MessageReactionChanged: event({
    summary: 'A member reacted to a message; or, with a null `reaction`, took their reaction back.',
    facts: { ...ids, reaction: z.enum(REACTIONS).nullable() },
  }),
};
export type Event = EventOf<typeof events>;

export type State = Reaction | null;

export function react(current: State, ids: Ids, reaction: State): Event[] {
  return current === reaction ? [] : [{ type: 'MessageReactionChanged', data: { ...ids, reaction } }];
}
