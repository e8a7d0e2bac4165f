import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const stream = ({ postId, memberId }: Ids): Aggregate<boolean, Event> => ({
  name: `hiddenPost-${postId}_${memberId}`,
  initial: false,
  evolve: (_isHidden, { type }) => type === 'PostHiddenFromFeed',
  lastEventSuffices: true,
});

export interface Ids {
  readonly postId: string;
  readonly memberId: string;
}

const ids = { postId: id, memberId: id };

export const events = {
  PostHiddenFromFeed: event({ summary: 'A member dropped a post from their own feed.', facts: ids }),
  PostRestoredToFeed: event({ summary: 'A member let a post back into their own feed.', facts: ids }),
};
export type Event = EventOf<typeof events>;

export function set(isHidden: boolean, ids: Ids, wanted: boolean): Event[] {
  return isHidden === wanted
    ? []
    : [{ type: wanted ? 'PostHiddenFromFeed' : 'PostRestoredToFeed', data: ids }];
}
