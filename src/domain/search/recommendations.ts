import { explain } from '../feed/ranking.ts';

export const REASON_TYPES = [
  'FriendsReacted',
  'SharedHashtag',
  'MutualFriends',
  'Popular',
  'Recent',
] as const;

export interface Reason {
  readonly reasonType: (typeof REASON_TYPES)[number];
  readonly reason: string;
}

/** What speaks for showing a post to a member who does not follow its author. */
export interface Evidence {
  readonly friendsReacted: number;
  /** A tag of the post that the member has written under or saved. */
  readonly sharedTag: string | null;
  /** Between the member and the author. */
  readonly mutualFriends: number;
  readonly engagement: number;
  readonly ageMs: number;
}

const counted = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? '' : 's'}`;

export function reasonToBefriend(mutualFriends: number): Reason {
  if (mutualFriends === 0) return { reasonType: 'Popular', reason: 'Someone to start with' };
  return { reasonType: 'MutualFriends', reason: counted(mutualFriends, 'mutual friend') };
}

/** The most personal of the reasons that apply. */
export function reasonToRead({ friendsReacted, sharedTag, mutualFriends, engagement }: Evidence): Reason {
  if (friendsReacted > 0)
    return { reasonType: 'FriendsReacted', reason: `${counted(friendsReacted, 'friend')} reacted to this` };
  if (sharedTag) return { reasonType: 'SharedHashtag', reason: `You have posted or saved #${sharedTag}` };
  if (mutualFriends > 0)
    return {
      reasonType: 'MutualFriends',
      reason: `${counted(mutualFriends, 'mutual friend')} with the author`,
    };
  if (engagement > 0) return { reasonType: 'Popular', reason: 'Others are responding to this' };
  return { reasonType: 'Recent', reason: 'Recently posted' };
}

/** From 0 to 1. */
export function appeal({ friendsReacted, sharedTag, mutualFriends, engagement, ageMs }: Evidence): number {
  const { recencyScore, popularityScore } = explain({ tie: 'followed', interactions: 0, ageMs, engagement });
  const saturated = (count: number): number => count / (count + 1);
  return (
    0.4 * saturated(friendsReacted) +
    0.15 * Number(sharedTag !== null) +
    0.2 * saturated(mutualFriends) +
    0.15 * popularityScore +
    0.1 * recencyScore
  );
}
