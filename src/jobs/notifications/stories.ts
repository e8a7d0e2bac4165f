import { notify } from '../../commands/notifications.ts';
import type { ReactorHandlers } from '../engine/reactor.ts';

export const storyNotifications: ReactorHandlers = {
  StoryViewed: ({ data: { storyId, authorId, memberId, improves } }, command) =>
    improves ||
    notify(command, { type: 'StoryViewed', memberId: authorId, senderId: memberId, context: { storyId } }),
  StoryReacted: ({ data: { storyId, authorId, memberId } }, command) =>
    notify(command, { type: 'StoryReacted', memberId: authorId, senderId: memberId, context: { storyId } }),
};
