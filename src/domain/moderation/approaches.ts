import { type DomainEvent, writingIn } from '../events.ts';

/** What a newcomer may do in a day towards those who do not know them. */
export const DAILY_LIMITS = {
  links: 5,
  posts: 30,
  messages: 30,
  comments: 100,
  requests: 150,
  reactions: 300,
} as const;
export const MOST_MENTIONS = 10;

/** An act that can reach a stranger: `toId`, or else anyone. */
export interface Approach {
  /** Absent if it is not counted. */
  readonly kind?: keyof typeof DAILY_LIMITS;
  readonly toId?: string;
}

export function approachIn(event: DomainEvent): Approach | undefined {
  const { type, data } = event;
  switch (type) {
    case 'PostCreated':
    case 'PostEdited':
      return data.visibility === 'Public' || data.visibility === 'Group' ? { kind: 'posts' } : undefined;
    case 'StoryCreated':
      return data.privacy === 'Friends' ? undefined : { kind: 'posts' };
    case 'CommentAdded':
    case 'CommentEdited':
      return { kind: 'comments', toId: data.postAuthorId === data.authorId ? undefined : data.postAuthorId };
    case 'BlogCommentAdded':
    case 'BlogCommentEdited':
      return { kind: 'comments', toId: data.blogAuthorId === data.authorId ? undefined : data.blogAuthorId };
    case 'MessageSent':
      return data.recipientId ? { kind: 'messages', toId: data.recipientId } : undefined;
    case 'FriendRequestSent':
    case 'MemberFollowed':
      return { kind: 'requests', toId: data.otherId };
    case 'MembershipOffered':
    case 'CalendarInvitationSent':
      return { kind: 'requests', toId: data.memberId };
    case 'ReactionAdded':
    case 'StoryReacted':
      return { kind: 'reactions', toId: data.authorId };
    case 'VoteCast':
      return data.choices?.length ? { kind: 'reactions' } : undefined;
    case 'CalendarResponseGiven':
      return data.response === 'NotGoing' ? undefined : { kind: 'reactions' };
    case 'MembershipRequested':
      return { kind: 'requests' };
    case 'MembershipBegan':
      return data.byId || data.role === 'Owner' ? undefined : { kind: 'requests' };
    case 'MessageEdited':
    case 'StrangerMessageSent':
      return {};
    case 'PollCreated':
    case 'MediaDescribed':
    case 'GroupCreated':
    case 'GroupRenamed':
      return undefined;
    default:
      return writingIn(event) && { kind: 'posts' };
  }
}

export function textIn(event: DomainEvent): string {
  return Object.values(writingIn(event)?.texts ?? {})
    .flat()
    .filter(Boolean)
    .join('\n');
}
