import { z } from 'zod';
import { countWaitingInChat } from '../projections/chat/conversation-queries.ts';
import { countReceivedRequests } from '../projections/friendships/queries.ts';
import { countUnread } from '../projections/notifications/count-queries.ts';
import { ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';

const Badges = z
  .object({
    notifications: z.int(),
    messages: z.int().meta({ description: 'Unread, outside message requests.' }),
    messageRequests: z.int().meta({ description: 'How many hold something unread.' }),
    friendRequests: z.int(),
  })
  .meta({ id: 'Badges' });

export const badgeRoutes: Route[] = [
  route('GET /api/badges', {
    summary: 'Everything that waits for the caller, in numbers',
    access: 'User',
    reply: ok(Badges),
    async handle({ view }) {
      const [{ unreadCount }, chat, friendRequests] = await Promise.all([
        countUnread(view),
        countWaitingInChat(view),
        countReceivedRequests(view),
      ]);
      return { notifications: unreadCount, ...chat, friendRequests };
    },
  }),
];
