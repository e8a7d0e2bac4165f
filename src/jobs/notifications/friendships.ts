import type { AnyCommand } from '../../commands/engine/command.ts';
import { renewNewcomerLimit } from '../../commands/moderation/newcomers.ts';
import { notify, retractNotice } from '../../commands/notifications.ts';
import type { Pair } from '../../domain/friendships/relationship.ts';
import { milestoneAt } from '../../domain/notifications/milestones.ts';
import type { NotificationType } from '../../domain/notifications/types.ts';
import { findGraphTotals } from '../../projections/friendships/queries.ts';
import type { ReactorHandlers } from '../engine/reactor.ts';

function tellOther(
  command: AnyCommand,
  type: NotificationType,
  data: Pair & { friendshipId?: number },
): Promise<void> {
  const { memberId, otherId, friendshipId } = data;
  return notify(command, {
    type,
    memberId: otherId,
    senderId: memberId,
    context: friendshipId ? { friendshipId } : {},
  });
}

export async function celebrate(command: AnyCommand, memberId: string, of: string, total = 0): Promise<void> {
  const count = milestoneAt(total);
  if (count) await notify(command, { type: 'MilestoneReached', memberId, context: { of, count } });
}

async function celebrateTies(
  command: AnyCommand,
  memberId: string,
  of: 'friends' | 'followers',
): Promise<void> {
  const totals = await findGraphTotals(command.services.db, { memberId });
  await celebrate(command, memberId, of, totals?.[of]);
}

export const friendshipNotifications: ReactorHandlers = {
  FriendRequestSent: ({ data }, command) => tellOther(command, 'FriendRequest', data),
  // A block can end a request from either side.
  FriendRequestCancelled({ data: { memberId, otherId, friendshipId } }, command) {
    const notice = { type: 'FriendRequest', context: { friendshipId } } as const;
    return Promise.all([
      retractNotice(command, { ...notice, memberId: otherId, senderId: memberId }),
      retractNotice(command, { ...notice, memberId, senderId: otherId }),
    ]);
  },
  FriendRequestDeclined: ({ data }, command) => tellOther(command, 'FriendDeclined', data),
  FriendRequestAccepted: ({ data }, command) =>
    Promise.all([
      tellOther(command, 'FriendAccepted', data),
      renewNewcomerLimit(command, data.memberId),
      celebrateTies(command, data.memberId, 'friends'),
      celebrateTies(command, data.otherId, 'friends'),
    ]),
  FriendshipEnded: ({ data }, command) => data.isAutomatic || tellOther(command, 'FriendRemoved', data),
  MemberFollowed: ({ data }, command) =>
    Promise.all([
      tellOther(command, 'UserFollowed', data),
      celebrateTies(command, data.otherId, 'followers'),
    ]),
  MemberUnfollowed: ({ data }, command) => data.isAutomatic || tellOther(command, 'UserUnfollowed', data),
};
