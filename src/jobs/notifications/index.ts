import type { Work } from '../work.ts';
import { contentNotifications } from './content.ts';
import { graphNotifications } from './graph.ts';
import { storyNotifications } from './stories.ts';

export const notificationWork: Work = {
  reactors: [
    { name: 'notifications', on: { ...graphNotifications, ...contentNotifications, ...storyNotifications } },
  ],
};
