import { invalid } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, instant } from '../schema.ts';

export const stream = ({ memberId, otherId }: Ids): Aggregate<State, Event> => ({
  name: `mute-${memberId}_${otherId}`,
  initial: null,
  evolve: (_before, { type, data }) => (type === 'MemberMuted' ? { until: data.until } : null),
  lastEventSuffices: true,
});

export interface Ids {
  readonly memberId: string;
  readonly otherId: string;
}

export const events = {
  MemberMuted: event({
    summary: 'A member muted the other, for good or up to `until`.',
    facts: { memberId: id, otherId: id, until: instant.optional() },
  }),
  MemberUnmuted: event({
    summary: 'A member ended their mute of the other.',
    facts: { memberId: id, otherId: id },
  }),
};
export type Event = EventOf<typeof events>;

export type State = { readonly until?: string } | null;

export function mute(state: State, ids: Ids, end: Date | undefined, now: Date): Event[] {
  if (ids.memberId === ids.otherId) throw invalid('userId', 'This must be someone other than yourself.');
  if (end && end <= now) throw invalid('until', 'This must be in the future.');
  const until = end?.toISOString();
  return state && state.until === until ? [] : [{ type: 'MemberMuted', data: { ...ids, until } }];
}

export function unmute(state: State, ids: Ids): Event[] {
  return state ? [{ type: 'MemberUnmuted', data: ids }] : [];
}
