import { conflict } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const stream = ({ postId, memberId }: Ids): Aggregate<boolean, Event> => ({
  name: `save-${postId}_${memberId}`,
  initial: false,
  evolve: (_saved, { type }) => type === 'PostSaved',
  lastEventSuffices: true,
});

export interface Ids {
  readonly postId: string;
  readonly memberId: string;
}

export const events = {
  PostSaved: event({ summary: 'A member bookmarked a post.', facts: { postId: id, memberId: id } }),
  PostUnsaved: event({ summary: 'A member removed a bookmark.', facts: { postId: id, memberId: id } }),
};
export type Event = EventOf<typeof events>;

export function save(saved: boolean, ids: Ids): Event[] {
  if (saved) throw conflict('You have saved this post already.');
  return [{ type: 'PostSaved', data: ids }];
}

export function unsave(saved: boolean, ids: Ids): Event[] {
  return saved ? [{ type: 'PostUnsaved', data: ids }] : [];
}
