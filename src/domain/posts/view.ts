import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const stream = ({ postId, memberId }: Ids): Aggregate<boolean, Event> => ({
  name: `view-${postId}_${memberId}`,
  initial: false,
  evolve: () => true,
});

export interface Ids {
  readonly postId: string;
  readonly authorId: string;
  readonly memberId: string;
}

export const events = {
  PostViewed: event({
    summary: "A member saw someone else's post for the first time.",
    facts: { postId: id, authorId: id, memberId: id },
  }),
};
export type Event = EventOf<typeof events>;

export function view(viewed: boolean, ids: Ids): Event[] {
  return viewed || ids.memberId === ids.authorId ? [] : [{ type: 'PostViewed', data: ids }];
}
