import { type Aggregate, type EventOf, event, id } from '../schema.ts';

/** The one post at the top of a member's profile, if there is one. */
export const stream = (authorId: string): Aggregate<string | null, Event> => ({
  name: `pin-${authorId}`,
  initial: null,
  evolve: (_before, { type, data }) => (type === 'PostPinned' ? data.postId : null),
  lastEventSuffices: true,
});

const ids = { postId: id, authorId: id };
type Ids = { readonly postId: string; readonly authorId: string };

export const events = {
  PostPinned: event({ summary: 'A member put a post at the top of their profile.', facts: ids }),
  PostUnpinned: event({ summary: 'A post left the top of its profile.', facts: ids }),
};
export type Event = EventOf<typeof events>;

export function pin(pinnedId: string | null, data: Ids): Event[] {
  if (pinnedId === data.postId) return [];
  return [...(pinnedId ? unpin(pinnedId, { ...data, postId: pinnedId }) : []), { type: 'PostPinned', data }];
}

export function unpin(pinnedId: string | null, data: Ids): Event[] {
  return pinnedId === data.postId ? [{ type: 'PostUnpinned', data }] : [];
}
