import { cleanName } from '../accounts/names.ts';
import type { Context } from './notification.ts';
import type { NotificationType } from './types.ts';

type Wording = readonly [title: string, message: string];

/** `{sender}` stands for the sender's name, `{name}` for the group's or event's, and any other name for a value of the context. */
const BY_TYPE: Partial<Record<NotificationType, Wording>> = {
  FriendRequest: ['Friend request', '{sender} wants to be your friend.'],
  FriendAccepted: ['New friend', '{sender} accepted your friend request.'],
  FriendDeclined: ['Request declined', '{sender} declined your friend request.'],
  FriendRemoved: ['Friendship ended', '{sender} is no longer your friend.'],
  UserFollowed: ['New follower', '{sender} started following you.'],
  UserUnfollowed: ['Follower left', '{sender} stopped following you.'],
  PostLiked: ['New reaction', '{sender} reacted to your post.'],
  PostCommented: ['New comment', '{sender} commented on your post.'],
  PostShared: ['Post shared', '{sender} shared your post.'],
  PostMentioned: ['You were mentioned', '{sender} mentioned you in a post.'],
  PostTagged: ['You were tagged', '{sender} tagged you in a post.'],
  PostReady: ['Your post is ready', 'Your post is now live.'],
  StoryReady: ['Your story is ready', 'Your story is now live.'],
  StoryViewed: ['Story viewed', '{sender} viewed your story.'],
  StoryReacted: ['New reaction', '{sender} reacted to your story.'],
  DirectMessage: ['New message', '{sender} sent you a message.'],
  GroupMessage: ['New group message', '{sender} wrote in a group of yours.'],
  GroupInvite: ['New group', '{sender} added you to a group.'],
  GroupJoined: ['New group member', '{sender} joined a group of yours.'],
  GroupLeft: ['Member left', '{sender} has left a group of yours.'],
  GroupRoleChanged: ['Your role has changed', '{sender} changed your role in a group to {role}.'],
  GroupPostCreated: ['New post', '{sender} posted in {name}.'],
  EventInvite: ['Invitation', '{sender} invited you to {name}.'],
  EventUpdated: ['Event changed', 'The plans for {name} have changed.'],
  EventCancelled: ['Event cancelled', 'The plans for {name} are off.'],
  EventReminder: ['Coming up', 'It is nearly time for {name}.'],
  Birthday: ['Happy birthday', 'Happy birthday to you!'],
  FriendBirthday: ["A friend's birthday", "It is {sender}'s birthday today."],
  Anniversary: ['Your anniversary', 'Another year with us: this is number {years}.'],
  AccountUpdated: ['Account updated', 'Your profile has been changed.'],
  FirstPost: ['Your first post', 'You have written your first post.'],
  PopularPost: ['Your post is popular', 'Your post has had {count} reactions.'],
  MilestoneReached: ['Milestone reached', 'You have reached {count} {of}.'],
};

/** Group chats use these types too, and have no `groupId`. */
const IN_GROUP: Partial<Record<NotificationType, Wording>> = {
  GroupInvite: ['Invitation', '{sender} invited you to join {name}.'],
  GroupJoined: ['New member', '{sender} joined {name}.'],
  GroupLeft: ['Member left', '{sender} is no longer in {name}.'],
  GroupRoleChanged: ['Your role has changed', 'Your role in {name} is now {role}.'],
};

/** The context's `kind` picks a closer wording than the type alone. */
const BY_KIND: Partial<Record<string, Wording>> = {
  commentReaction: ['New reaction', '{sender} reacted to your comment.'],
  commentReply: ['New reply', '{sender} replied to your comment.'],
  subscribedComment: ['New comment', '{sender} commented on a post that you follow.'],
  rejoin: ['Invited back', '{sender} invited you back to a group that you left.'],
  friendPosted: ['New post', '{sender} has written a post.'],
  friendPostedStory: ['New story', '{sender} has posted a story.'],
  contentRejected: ['Not published', 'What you posted goes against the rules, so nobody else can see it.'],
  mediaFailed: ['A file could not be used', '{reason}'],
  missedCall: ['Missed call', '{sender} called you.'],
  blogComment: ['New comment', '{sender} commented on your blog.'],
  groupJoinRequested: ['Request to join', '{sender} asked to join {name}.'],
  groupAdmitted: ['Request approved', 'You are now in {name}.'],
  groupPostPending: ['Post to approve', 'A post by {sender} awaits approval in {name}.'],
  groupPostApproved: ['Post approved', 'Your post in {name} has been approved.'],
  groupItemRemoved: ['Removed by a moderator', 'Your {item} in {name} has been removed.'],
  groupReport: ['New report', 'Something in {name} has been reported.'],
  eventPlaceGiven: ['You have a place', 'A place has come free at {name}, and you are going.'],
  commentMention: ['You were mentioned', '{sender} mentioned you in a comment.'],
};

const BY_OUTCOME: Partial<Record<string, Wording>> = {
  Accepted: ['Request accepted', "You accepted {sender}'s friend request."],
  Declined: ['Request declined', "You declined {sender}'s friend request."],
};

const FOR_GROUP_MODERATORS = ['groupJoinRequested', 'groupPostPending', 'groupReport'];

interface About {
  readonly type: NotificationType;
  readonly context: Context;
  /** Of the group or event that it is about. */
  readonly subject_name?: string | null;
  readonly sender: { readonly id: string; readonly fullName: string } | null;
}

function actionUrl({ type, context, sender }: About): string {
  const { postId, commentId, storyId, conversationId } = context;
  if (FOR_GROUP_MODERATORS.includes(context.kind ?? '')) return `/groups/${context.groupId}?tab=manage`;
  if (conversationId) return `/chat/${conversationId}`;
  if (storyId) return `/stories/${storyId}`;
  if (postId) return commentId ? `/posts/${postId}?comment=${commentId}` : `/posts/${postId}`;
  if (context.eventId) return `/events/${context.eventId}`;
  if (context.groupId) return `/groups/${context.groupId}`;
  if (context.blogId) return `/blogs/${context.blogId}?comment=${context.blogCommentId}`;
  if (type === 'FriendRequest' && !context.outcome) return '/friends/requests';
  return sender ? `/profile/${sender.id}` : '/notifications';
}

function fillingFor({ context, sender, subject_name }: About, name: string): string {
  if (name === 'sender') return sender?.fullName ?? 'Someone';
  return name === 'name' ? cleanName(subject_name ?? '') || 'an event' : String(context[name]);
}

/** Worded when read, not when made, so that no notification holds a copy of anyone's name. */
export function word(about: About): { title: string; message: string; actionUrl: string } {
  const { type, context } = about;
  const [title, template] = BY_OUTCOME[context.outcome ?? ''] ??
    BY_KIND[context.kind ?? ''] ??
    (context.groupId ? IN_GROUP[type] : undefined) ??
    BY_TYPE[type] ?? ['Notification', ''];
  const message = template.replace(/{(\w+)}/g, (_, name: string) => fillingFor(about, name));
  return { title, message, actionUrl: actionUrl(about) };
}
