import type { Work } from '../engine/work.ts';
import { markAnniversaries } from './anniversaries.ts';
import { commentNotifications, tellEarlierSubscribers, tellSubscribers } from './comments.ts';
import { friendshipNotifications } from './friendships.ts';
import { postNotifications } from './posts.ts';
import { storyNotifications } from './stories.ts';

export const notificationWork: Work = {
  reactors: [
    {
      name: 'notifications',
      on: [friendshipNotifications, postNotifications, commentNotifications, storyNotifications],
    },
  ],
  jobs: [tellSubscribers, tellEarlierSubscribers],
  schedules: [markAnniversaries],
};
