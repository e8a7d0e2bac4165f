/** Lowest first: a priority's index is its rank. */
export const PRIORITIES = ['Low', 'Normal', 'High', 'Urgent'] as const;
export type Priority = (typeof PRIORITIES)[number];

export const STATUSES = ['Unread', 'Read', 'Dismissed', 'Archived'] as const;
export type Status = (typeof STATUSES)[number];

/** The preferences that switch a kind of notification off. */
export type KindPreference =
  | 'friendRequestNotifications'
  | 'postReactionNotifications'
  | 'commentNotifications'
  | 'messageNotifications';

interface TypeRules {
  readonly priority: Priority;
  readonly preference?: KindPreference;
}

const RULES = {
  SecurityAlert: { priority: 'Urgent' },

  FriendRequest: { priority: 'High', preference: 'friendRequestNotifications' },
  PostMentioned: { priority: 'High' },
  PostTagged: { priority: 'High' },
  DirectMessage: { priority: 'High', preference: 'messageNotifications' },
  GroupInvite: { priority: 'High' },
  EventInvite: { priority: 'High' },
  EventCancelled: { priority: 'High' },
  SystemAnnouncement: { priority: 'High' },

  FriendAccepted: { priority: 'Normal', preference: 'friendRequestNotifications' },
  FriendRemoved: { priority: 'Normal' },
  PostLiked: { priority: 'Normal', preference: 'postReactionNotifications' },
  PostCommented: { priority: 'Normal', preference: 'commentNotifications' },
  PostShared: { priority: 'Normal' },
  StoryReacted: { priority: 'Normal', preference: 'postReactionNotifications' },
  GroupMessage: { priority: 'Normal', preference: 'messageNotifications' },
  UserFollowed: { priority: 'Normal' },
  GroupJoined: { priority: 'Normal' },
  GroupPostCreated: { priority: 'Normal' },
  GroupRoleChanged: { priority: 'Normal' },
  EventReminder: { priority: 'Normal' },
  EventUpdated: { priority: 'Normal' },
  Birthday: { priority: 'Normal' },
  FriendBirthday: { priority: 'Normal' },
  Anniversary: { priority: 'Normal' },
  AccountUpdated: { priority: 'Normal' },
  FirstPost: { priority: 'Normal' },
  PopularPost: { priority: 'Normal' },
  MilestoneReached: { priority: 'Normal' },
  General: { priority: 'Normal' },

  FriendDeclined: { priority: 'Low', preference: 'friendRequestNotifications' },
  PostReady: { priority: 'Low' },
  StoryReady: { priority: 'Low' },
  StoryViewed: { priority: 'Low' },
  UserUnfollowed: { priority: 'Low' },
  GroupLeft: { priority: 'Low' },
} as const satisfies Record<string, TypeRules>;

export type NotificationType = keyof typeof RULES;
export const TYPES = Object.keys(RULES) as [NotificationType, ...NotificationType[]];

export function rulesOf(type: NotificationType): TypeRules {
  return RULES[type];
}
