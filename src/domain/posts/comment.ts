import { z } from 'zod';
import { type Writing, writing } from '../moderation/targets.ts';
import { forbidden, found } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, itemKey } from '../schema.ts';

export const stream = (commentId: string): Aggregate<State, Event> => ({
  name: `comment-${commentId}`,
  initial: null,
  evolve,
  lastEventSuffices: true,
});

const comment = {
  commentId: id,
  authorId: id,
  postId: id,
  postAuthorId: id,
  parentId: id.optional(),
  parentAuthorId: id.optional(),
};
const written = { ...comment, mentionedIds: z.array(id), mediaIds: z.array(id).optional() };
const text = {
  fields: { content: z.string() },
  key: ({ commentId, authorId }: Ids) => itemKey(commentId, authorId),
};

type Ids = z.output<z.ZodObject<typeof comment>>;

export interface Text {
  readonly content: string;
  readonly mentionedIds: string[];
  readonly mediaIds?: string[];
}

const forOthers = ({ commentId, authorId, content }: Ids & { content?: string }): Writing =>
  writing('Comment', commentId, authorId, { content });

export const events = {
  CommentAdded: event({
    summary: 'A member commented on a post, or replied to the comment in `parentId`.',
    facts: written,
    personal: text,
    forOthers,
  }),
  CommentEdited: event({
    summary: 'The author changed a comment.',
    facts: written,
    personal: text,
    forOthers,
  }),
  CommentDeleted: event({
    summary: 'A comment was deleted. Its replies stay, unless `withReplies`, which holds only for version 1.',
    facts: { ...comment, withReplies: z.boolean() },
    upcasts: [(data) => ({ ...data, withReplies: true })],
    erases: ({ commentId }) => [commentId],
  }),
};
export type Event = EventOf<typeof events>;

export type State = {
  readonly ids: Ids;
  readonly content: string | undefined;
  readonly mentionedIds: string[];
} | null;

function evolve(_state: State, { type, data }: Event): State {
  if (type === 'CommentDeleted') return null;
  const { content, mentionedIds, mediaIds: _, ...ids } = data;
  return { ids, content, mentionedIds };
}

export function add(state: State, ids: Ids, text: Text): Event[] {
  return state ? [] : [{ type: 'CommentAdded', data: { ...ids, ...text } }];
}

export function edit(state: State, memberId: string, text: Text): Event[] {
  const { ids, content } = found(state, 'Comment');
  if (ids.authorId !== memberId) throw forbidden('Only its author can edit a comment.');
  return content === text.content ? [] : [{ type: 'CommentEdited', data: { ...ids, ...text } }];
}

export function remove(state: State, memberId: string): Event[] {
  const { ids } = found(state, 'Comment');
  if (memberId !== ids.authorId && memberId !== ids.postAuthorId) {
    throw forbidden("Only its author or the post's author can delete a comment.");
  }
  return discard(state);
}

/** Deletes a comment on nobody's behalf, such as one that arrived just after its post had gone. */
export function discard(state: State): Event[] {
  return state ? [{ type: 'CommentDeleted', data: { ...state.ids, withReplies: false } }] : [];
}
