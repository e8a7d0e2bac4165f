import { calls } from './calls.ts';
import { chat } from './chat/index.ts';
import { newPosts } from './feed/new-posts.ts';
import { watchedPosts } from './feed/watched-posts.ts';
import { type Hub, hub } from './hub.ts';
import { notifications } from './notifications.ts';
import { foreground, friendPresence, partnerPresence } from './presence/index.ts';
import { strangers } from './strangers.ts';

export const hubs: readonly Hub[] = [
  hub(['/hubs/notification', '/notificationHub'], 'The notification hub', notifications),
  hub(['/hubs/chat'], 'The chat hub', chat, calls, strangers, foreground),
  hub(['/hubs/feed'], 'New posts, and changes to those on screen', newPosts, watchedPosts),
  hub(['/hubs/onlineusers'], 'Which friends are online', friendPresence),
  hub(['/hubs/chat-online'], 'Which chat partners are online', partnerPresence),
];
