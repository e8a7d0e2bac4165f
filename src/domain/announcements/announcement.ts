import { z } from 'zod';
import { notFound } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';

export const stream = (announcementId: string): Aggregate<State, Event> => ({
  name: `announcement-${announcementId}`,
  initial: null,
  evolve: (_state, { type }) => (type === 'AnnouncementMade' ? 'Standing' : 'Deleted'),
});

export interface Text {
  readonly title: string;
  readonly message: string;
}

export const events = {
  AnnouncementMade: event({
    summary: 'An admin made an announcement to all who were members at that moment.',
    facts: { announcementId: id, adminId: id },
    // The site speaks, not the admin: the key is the announcement's own, and outlives their account.
    personal: {
      fields: { title: z.string(), message: z.string() },
      key: ({ announcementId }) => memberKey(announcementId),
    },
  }),
  AnnouncementDeleted: event({
    summary: 'An announcement was withdrawn.',
    facts: { announcementId: id },
    erases: ({ announcementId }) => [announcementId],
  }),
};
export type Event = EventOf<typeof events>;

export type State = 'Standing' | 'Deleted' | null;

export function make(state: State, announcementId: string, adminId: string, text: Text): Event[] {
  return state ? [] : [{ type: 'AnnouncementMade', data: { announcementId, adminId, ...text } }];
}

export function remove(state: State, announcementId: string): Event[] {
  if (state !== 'Standing') throw notFound('Announcement');
  return [{ type: 'AnnouncementDeleted', data: { announcementId } }];
}
