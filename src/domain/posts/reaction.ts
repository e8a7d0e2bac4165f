import { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const REACTIONS = ['Like', 'Love', 'Haha', 'Wow', 'Sad', 'Angry'] as const;
export type Reaction = (typeof REACTIONS)[number];

export const stream = ({ postId, commentId, memberId }: Ids): Aggregate<State, Event> => ({
  name: `reaction-${commentId ?? postId}_${memberId}`,
  initial: null,
  evolve,
  lastEventSuffices: true,
});

/** The reaction is to the comment if there is one, otherwise to the post. `authorId` wrote that item. */
const ids = { postId: id, commentId: id.optional(), authorId: id, memberId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;
const reaction = z.enum(REACTIONS);

export const events = {
  ReactionAdded: event({
    summary: 'A member reacted to a post or comment, perhaps in place of an earlier reaction.',
    facts: { ...ids, reaction, replaces: reaction.optional() },
  }),
  ReactionRemoved: event({ summary: 'A member took a reaction back.', facts: { ...ids, reaction } }),
};
export type Event = EventOf<typeof events>;

export type State = Reaction | null;

function evolve(_state: State, { type, data }: Event): State {
  return type === 'ReactionAdded' ? data.reaction : null;
}

export function react(current: State, ids: Ids, reaction: Reaction): Event[] {
  if (current === reaction) return [];
  return [{ type: 'ReactionAdded', data: { ...ids, reaction, replaces: current ?? undefined } }];
}

export function withdraw(current: State, ids: Ids): Event[] {
  return current ? [{ type: 'ReactionRemoved', data: { ...ids, reaction: current } }] : [];
}
