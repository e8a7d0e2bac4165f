import { groupBy } from '../group-by.ts';
import type { Context } from './notification.ts';
import type { NotificationType } from './types.ts';

/** Types of which several members can cause the same. The rest stand alone. */
const GROUPED: readonly NotificationType[] = [
  'PostLiked',
  'PostCommented',
  'PostShared',
  'StoryViewed',
  'StoryReacted',
  'UserFollowed',
  'FriendAccepted',
  'GroupJoined',
  'GroupPostCreated',
];

interface Groupable {
  readonly id: string;
  readonly type: NotificationType;
  readonly context: Context;
  readonly custom: object | null;
}

function groupKey({ id, type, context, custom }: Groupable): string {
  if (custom || !GROUPED.includes(type)) return id;
  const { kind, groupId, postId, commentId, storyId, conversationId } = context;
  return [type, kind, groupId ?? postId, type === 'PostLiked' && commentId, storyId, conversationId].join();
}

/** Each group takes the place of its first notification. */
export function groupAlike<Item extends Groupable>(notifications: readonly Item[]): [Item, ...Item[]][] {
  return [...groupBy(notifications, groupKey).values()];
}

/** Stands for the sender in a group's message. */
export function nameAll([first = 'Someone', ...others]: readonly string[]): string {
  if (others.length === 0) return first;
  return `${first} and ${others.length === 1 ? others[0] : `${others.length} others`}`;
}
