import type { AnyCommand } from '../../commands/engine/command.ts';
import { type Notice, notify } from '../../commands/notifications.ts';
import type { Recorded } from '../../domain/events.ts';
import { type RosterEntry, rosterOf } from '../../projections/chat/queries.ts';
import type { ReactorHandlers } from '../engine/reactor.ts';

type Change = Recorded<'GroupCreated' | 'GroupMembersAdded' | 'GroupMemberRemoved' | 'GroupRoleChanged'>;

/** Tells the members who pass a test, but not the one who made the change. Its revision keeps like changes apart. */
async function tell(
  command: AnyCommand,
  { data: { conversationId, byId }, revision }: Change,
  isConcerned: (member: RosterEntry) => boolean,
  notice: Omit<Notice, 'memberId'>,
): Promise<void> {
  const roster = await rosterOf(command.services.db, { conversationId });
  const context = { conversationId, revision, ...notice.context };
  const told = roster.filter((member) => member.id !== byId && !member.muted && isConcerned(member));
  await Promise.all(told.map(({ id }) => notify(command, { ...notice, memberId: id, context })));
}

function invite(event: Recorded<'GroupCreated' | 'GroupMembersAdded'>, command: AnyCommand): Promise<void> {
  const { memberIds, byId } = event.data;
  return tell(command, event, ({ id }) => memberIds.includes(id), { type: 'GroupInvite', senderId: byId });
}

export const groupNotifications: ReactorHandlers = {
  GroupCreated: invite,
  GroupMembersAdded(event, command) {
    const { memberIds } = event.data;
    const joined = { type: 'GroupJoined', senderId: memberIds[0] } as const;
    return Promise.all([
      invite(event, command),
      tell(command, event, ({ id }) => !memberIds.includes(id), joined),
    ]);
  },
  GroupRejoinOffered({ data: { conversationId, byId, memberIds }, revision }, command) {
    const notice = {
      type: 'GroupInvite',
      senderId: byId,
      context: { conversationId, revision, kind: 'rejoin' },
    } as const;
    return Promise.all(memberIds.map((memberId) => notify(command, { ...notice, memberId })));
  },
  GroupMemberRemoved: (event, command) =>
    tell(command, event, ({ role }) => role !== 'Member', {
      type: 'GroupLeft',
      senderId: event.data.memberId,
    }),
  GroupRoleChanged(event, command) {
    const { memberId, byId, role } = event.data;
    return tell(command, event, ({ id }) => id === memberId, {
      type: 'GroupRoleChanged',
      senderId: byId,
      context: { role },
    });
  },
};
