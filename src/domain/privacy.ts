import { z } from 'zod';
import { VISIBILITIES } from './posts/post.ts';
import { type Aggregate, type EventOf, event, id } from './schema.ts';

export const stream = (memberId: string): Aggregate<Privacy, Event> => ({
  name: `privacy-${memberId}`,
  initial: DEFAULTS,
  evolve: (before, { data }) => ({ ...before, ...data.changes }),
});

export const WHO_CAN_REQUEST = ['Everyone', 'FriendsOfFriends', 'Nobody'] as const;
export const WHO_CAN_REACH = ['Everyone', 'Friends', 'Nobody'] as const;
export const WHO_CAN_SEE = ['Everyone', 'Friends', 'OnlyMe'] as const;

export const privacy = z.object({
  whoCanSendRequests: z.enum(WHO_CAN_REQUEST),
  whoCanMessage: z.enum(WHO_CAN_REACH),
  whoCanCall: z.enum(WHO_CAN_REACH),
  whoCanTag: z.enum(WHO_CAN_REACH),
  whoCanAddToChats: z.enum(WHO_CAN_REACH),
  whoCanSeeFriends: z.enum(WHO_CAN_SEE),
  whoCanSeeAbout: z.enum(WHO_CAN_SEE),
  showEmailToFriends: z.boolean(),
  showOnlineStatus: z.boolean(),
  sendReadReceipts: z.boolean(),
  isDiscoverable: z.boolean(),
  defaultPostVisibility: z.enum(VISIBILITIES),
});
export type Privacy = z.output<typeof privacy>;

export const DEFAULTS: Privacy = {
  whoCanSendRequests: 'Everyone',
  whoCanMessage: 'Everyone',
  whoCanCall: 'Friends',
  whoCanTag: 'Friends',
  whoCanAddToChats: 'Friends',
  whoCanSeeFriends: 'Friends',
  whoCanSeeAbout: 'Everyone',
  showEmailToFriends: true,
  showOnlineStatus: true,
  sendReadReceipts: true,
  isDiscoverable: true,
  defaultPostVisibility: 'Public',
};

export const events = {
  PrivacyChanged: event({
    summary: 'A member changed some of their privacy settings.',
    facts: { memberId: id, changes: privacy.partial() },
  }),
};
export type Event = EventOf<typeof events>;

export function change(current: Privacy, memberId: string, wanted: Partial<Privacy>): Event[] {
  const differing = Object.entries(wanted).filter(
    ([name, value]) => value !== undefined && value !== current[name as keyof Privacy],
  );
  if (differing.length === 0) return [];
  return [{ type: 'PrivacyChanged', data: { memberId, changes: Object.fromEntries(differing) } }];
}
