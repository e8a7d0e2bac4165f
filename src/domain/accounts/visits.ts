import { type Aggregate, type EventOf, event, id, instant } from '../schema.ts';

export const stream = (visitId: string): Aggregate<null, Event> => ({
  name: `visit-${visitId}`,
  initial: null,
  evolve: () => null,
});

export const presenceStream = (memberId: string): Aggregate<OnlineUntil, Event> => ({
  name: `presence-${memberId}`,
  initial: null,
  evolve: (_before, { data }) => ('until' in data ? data.until : null),
  lastEventSuffices: true,
});

export const events = {
  MemberSeen: event({ summary: 'A member signed in or renewed a token.', facts: { memberId: id } }),
  MemberCameOnline: event({
    summary:
      'A member opened their first connection. It cannot outlast its session, which expires at `until`.',
    facts: { memberId: id, until: instant },
  }),
  MemberStayedOnline: event({
    summary: 'A member who was online has a session that lasts longer.',
    facts: { memberId: id, until: instant },
  }),
  MemberWentOffline: event({
    summary: "A member's last connection ended, or the node that held it died.",
    facts: { memberId: id, lastActiveAt: instant },
  }),
};
export type Event = EventOf<typeof events>;

export type OnlineUntil = string | null;

export function record(memberId: string): Event[] {
  return [{ type: 'MemberSeen', data: { memberId } }];
}

export function beOnline(state: OnlineUntil, memberId: string, until: string, now: Date): Event[] {
  if (state !== null && until <= state) return [];
  const wasOnline = state !== null && new Date(state) > now;
  return [{ type: wasOnline ? 'MemberStayedOnline' : 'MemberCameOnline', data: { memberId, until } }];
}

export function beOffline(state: OnlineUntil, memberId: string, lastActiveAt: string): Event[] {
  return state === null ? [] : [{ type: 'MemberWentOffline', data: { memberId, lastActiveAt } }];
}
