import { z } from 'zod';
import { type Writing, writing } from '../moderation/targets.ts';
import { forbidden, found } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, itemKey } from '../schema.ts';

export const stream = (commentId: string): Aggregate<State, Event> => ({
  name: `blogComment-${commentId}`,
  initial: null,
  evolve,
});

const comment = { commentId: id, authorId: id, blogId: id, blogAuthorId: id };
const text = {
  fields: { content: z.string() },
  key: ({ commentId, authorId }: Ids) => itemKey(commentId, authorId),
};

type Ids = z.output<z.ZodObject<typeof comment>>;

const forOthers = ({ commentId, authorId, content }: Ids & { content?: string }): Writing =>
  writing('BlogComment', commentId, authorId, { content });

export const events = {
  BlogCommentAdded: event({
    summary: 'A member commented on a blog.',
    facts: comment,
    personal: text,
    forOthers,
  }),
  BlogCommentEdited: event({
    summary: 'The author changed a comment on a blog.',
    facts: comment,
    personal: text,
    forOthers,
  }),
  BlogCommentDeleted: event({
    summary: 'A comment on a blog was deleted.',
    facts: comment,
    erases: ({ commentId }) => [commentId],
  }),
};
export type Event = EventOf<typeof events>;

export type State = { readonly ids: Ids; readonly content: string | undefined } | null;

function evolve(_state: State, { type, data }: Event): State {
  if (type === 'BlogCommentDeleted') return null;
  const { content, ...ids } = data;
  return { ids, content };
}

export function add(state: State, ids: Ids, content: string): Event[] {
  return state ? [] : [{ type: 'BlogCommentAdded', data: { ...ids, content } }];
}

export function edit(state: State, memberId: string, content: string): Event[] {
  const { ids, content: before } = found(state, 'Comment');
  if (ids.authorId !== memberId) throw forbidden('Only its author can edit a comment.');
  return content === before ? [] : [{ type: 'BlogCommentEdited', data: { ...ids, content } }];
}

export function remove(state: State, memberId: string): Event[] {
  const { ids } = found(state, 'Comment');
  if (memberId !== ids.authorId && memberId !== ids.blogAuthorId)
    throw forbidden("Only its author or the blog's author can delete a comment.");
  return discard(state);
}

/** Deletes a comment on a moderator's behalf. */
export function discard(state: State): Event[] {
  return state ? [{ type: 'BlogCommentDeleted', data: state.ids }] : [];
}
