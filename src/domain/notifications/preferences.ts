import { z } from 'zod';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';

export const stream = (memberId: string): Aggregate<State, Event> => ({
  name: `preferences-${memberId}`,
  initial: {},
  evolve: (chosen, { data }) => ({ ...chosen, ...data.changes }),
});

export const preferences = z.object({
  friendRequestNotifications: z.boolean(),
  postReactionNotifications: z.boolean(),
  commentNotifications: z.boolean(),
  messageNotifications: z.boolean(),
  emailNotifications: z.boolean(),
  pushNotifications: z.boolean(),
  quietHoursEnabled: z.boolean(),
  quietHoursStart: z.string(),
  quietHoursEnd: z.string(),
  timeZone: z.string(),
});
export type Preferences = z.output<typeof preferences>;

export const DEFAULTS: Preferences = {
  friendRequestNotifications: true,
  postReactionNotifications: true,
  commentNotifications: true,
  messageNotifications: true,
  emailNotifications: true,
  pushNotifications: true,
  quietHoursEnabled: false,
  quietHoursStart: '22:00',
  quietHoursEnd: '07:00',
  timeZone: 'UTC',
};

export const events = {
  PreferencesChanged: event({
    summary: 'A member changed some of their notification preferences, or their time zone.',
    facts: { memberId: id },
    personal: { fields: { changes: preferences.partial() }, key: ({ memberId }) => memberKey(memberId) },
  }),
};
export type Event = EventOf<typeof events>;

/** What the member has chosen for themselves. */
export type State = Partial<Preferences>;

export function change(chosen: State, memberId: string, wanted: Partial<Preferences>): Event[] {
  const differing = Object.entries(wanted).filter(([name, value]) => chosen[name as keyof State] !== value);
  if (differing.length === 0) return [];
  return [{ type: 'PreferencesChanged', data: { memberId, changes: Object.fromEntries(differing) } }];
}
