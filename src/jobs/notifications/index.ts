import type { Work } from '../engine/work.ts';
import { friendshipNotifications } from './friendships.ts';
import { postNotifications } from './posts.ts';
import { storyNotifications } from './stories.ts';

export const notificationWork: Work = {
  reactors: [{ name: 'notifications', on: [friendshipNotifications, postNotifications, storyNotifications] }],
};
