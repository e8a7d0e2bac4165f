import { notify } from '../../commands/notifications.ts';
import type { Reactor } from '../engine/reactor.ts';

export const storyNotifications: Reactor['on'] = {
  StoryViewed: ({ data: { storyId, authorId, memberId, improves } }, command) =>
    improves ||
    notify(command, { type: 'StoryViewed', memberId: authorId, senderId: memberId, context: { storyId } }),
  StoryReacted: ({ data: { storyId, authorId, memberId } }, command) =>
    notify(command, { type: 'StoryReacted', memberId: authorId, senderId: memberId, context: { storyId } }),
};
