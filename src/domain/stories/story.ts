import { z } from 'zod';
import { writing } from '../moderation/targets.ts';
import { conflict, forbidden, found, invalid } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, instant, itemKey, notPersonal } from '../schema.ts';

export const TYPES = ['text', 'image', 'video'] as const;
export const PRIVACIES = ['Public', 'Friends', 'OnlyMe', 'Custom'] as const;
export type Privacy = (typeof PRIVACIES)[number];
export const STATUSES = ['Processing', 'Active', 'Failed', 'Archived'] as const;

export const LIFETIME_HOURS = 24;

export const stream = (storyId: string): Aggregate<State, Event> => ({
  name: `story-${storyId}`,
  initial: null,
  evolve,
});

const ids = { storyId: id, authorId: id };
const created = {
  ...ids,
  type: z.enum(TYPES),
  privacy: z.enum(PRIVACIES),
  allowedIds: z.array(id),
  mediaId: id.optional(),
  backgroundColor: notPersonal.optional(),
  expiresAt: instant,
  held: z.boolean(),
};
const text = { caption: z.string(), content: z.string() };
type Ids = z.output<z.ZodObject<typeof ids>>;
export type NewStory = Omit<z.output<z.ZodObject<typeof created & typeof text>>, 'expiresAt'>;

export const events = {
  StoryCreated: event({
    summary: 'A member posted a story. If it is `held`, nobody else sees it before screening approves it.',
    facts: created,
    personal: { fields: text, key: ({ storyId, authorId }) => itemKey(storyId, authorId) },
    forOthers: ({ storyId, authorId, caption, content }) =>
      writing('Story', storyId, authorId, { caption, content }),
  }),
  StoryArchived: event({
    summary: 'A story was archived, by its owner or on expiry.',
    facts: { ...ids, byOwner: z.boolean() },
  }),
  StoryViewersForgotten: event({
    summary: "An archived story's viewer list was dropped. Its totals stay.",
    facts: ids,
  }),
  StoryDeleted: event({
    summary: 'A story was deleted, with its media.',
    facts: ids,
    erases: ({ storyId }) => [storyId],
  }),
};
export type Event = EventOf<typeof events>;

export type State = { readonly ids: Ids; readonly stage: 'live' | 'archived' | 'forgotten' } | null;

const STAGE_AFTER = {
  StoryCreated: 'live',
  StoryArchived: 'archived',
  StoryViewersForgotten: 'forgotten',
} as const;

function evolve(_state: State, { type, data: { storyId, authorId } }: Event): State {
  return type === 'StoryDeleted' ? null : { ids: { storyId, authorId }, stage: STAGE_AFTER[type] };
}

function requireOwner(state: State, memberId: string): NonNullable<State> {
  const story = found(state, 'Story');
  if (story.ids.authorId !== memberId) throw forbidden('Only its owner can do this to a story.');
  return story;
}

export function requireComplete({ type, content, privacy, allowedIds }: Omit<NewStory, 'mediaId'>): void {
  if (type === 'text' && content.trim() === '')
    throw invalid('content', 'A story needs content, or a file in "media".');
  if (privacy === 'Custom' && allowedIds.length === 0)
    throw invalid('allowedUserIds', 'A custom audience needs members.');
}

export function create(state: State, draft: NewStory, now: Date): Event[] {
  requireComplete(draft);
  const expiresAt = new Date(now.getTime() + LIFETIME_HOURS * 3_600_000).toISOString();
  const allowedIds = draft.privacy === 'Custom' ? draft.allowedIds : [];
  return state ? [] : [{ type: 'StoryCreated', data: { ...draft, allowedIds, expiresAt } }];
}

export function archive(state: State, memberId: string): Event[] {
  const { ids, stage } = requireOwner(state, memberId);
  if (stage !== 'live') throw conflict('This story is archived already.');
  return [{ type: 'StoryArchived', data: { ...ids, byOwner: true } }];
}

export function expire(state: State): Event[] {
  return state?.stage === 'live' ? [{ type: 'StoryArchived', data: { ...state.ids, byOwner: false } }] : [];
}

export function forgetViewers(state: State): Event[] {
  return state?.stage === 'archived' ? [{ type: 'StoryViewersForgotten', data: state.ids }] : [];
}

export function remove(state: State, memberId: string): Event[] {
  requireOwner(state, memberId);
  return discard(state);
}

export function discard(state: State): Event[] {
  return state ? [{ type: 'StoryDeleted', data: state.ids }] : [];
}
