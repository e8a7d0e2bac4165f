import { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const REACTIONS = ['like', 'love', 'haha', 'dislike', 'share'] as const;
export type Reaction = (typeof REACTIONS)[number];

/** Lowest first: a quality's index is the attention that it stands for. */
export const QUALITIES = ['Low', 'Medium', 'High'] as const;
export type Quality = (typeof QUALITIES)[number];

/** What one member has done with one story. */
export const stream = ({ storyId, memberId }: Ids): Aggregate<State, Event> => ({
  name: `storyResponse-${storyId}_${memberId}`,
  initial: {},
  evolve,
});

const ids = { storyId: id, authorId: id, memberId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;
const quality = z.enum(QUALITIES);
const reaction = z.enum(REACTIONS);

export const events = {
  StoryViewed: event({
    summary: 'A member viewed a story for the first time; or, with `improves`, for longer than before.',
    facts: { ...ids, durationSeconds: z.int(), quality, improves: quality.optional() },
  }),
  StoryReacted: event({
    summary: 'A member reacted to a story, perhaps in place of an earlier reaction.',
    facts: { ...ids, reaction, replaces: reaction.optional() },
  }),
  StoryReplied: event({ summary: 'A member replied to a story, in a direct message.', facts: ids }),
};
export type Event = EventOf<typeof events>;

export interface State {
  readonly view?: { readonly durationSeconds: number; readonly quality: Quality };
  readonly reaction?: Reaction;
}

function evolve(state: State, { type, data }: Event): State {
  if (type === 'StoryViewed') return { ...state, view: data };
  return type === 'StoryReacted' ? { ...state, reaction: data.reaction } : state;
}

/** How long a story without a running time is shown for. */
export const STILL_SECONDS = 5;

export function qualityOf(viewedSeconds: number, storySeconds: number): Quality {
  // Clients report whole seconds, so the story's last part-second cannot count against a full view.
  const share = viewedSeconds / Math.max(Math.floor(storySeconds), 1);
  if (share >= 0.8) return 'High';
  return share >= 0.4 ? 'Medium' : 'Low';
}

/** How much attention a view adds to that of the same member's earlier one. */
export function attentionGained({
  quality,
  improves = 'Low',
}: {
  quality: Quality;
  improves?: Quality;
}): number {
  return QUALITIES.indexOf(quality) - QUALITIES.indexOf(improves);
}

export function view({ view }: State, ids: Ids, durationSeconds: number, storySeconds: number): Event[] {
  if (ids.memberId === ids.authorId || (view && view.durationSeconds >= durationSeconds)) return [];
  const quality = qualityOf(durationSeconds, storySeconds);
  return [{ type: 'StoryViewed', data: { ...ids, durationSeconds, quality, improves: view?.quality } }];
}

export function react(state: State, ids: Ids, reaction: Reaction): Event[] {
  if (state.reaction === reaction) return [];
  return [{ type: 'StoryReacted', data: { ...ids, reaction, replaces: state.reaction } }];
}

export function reply(ids: Ids): Event[] {
  return [{ type: 'StoryReplied', data: ids }];
}
