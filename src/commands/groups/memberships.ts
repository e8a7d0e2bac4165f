import * as Membership from '../../domain/groups/membership.ts';
import { conflict, notFound } from '../../domain/refusal.ts';
import { hasAccount, requireMember } from '../../projections/accounts/queries.ts';
import { countGroupsOf } from '../../projections/groups/upkeep-queries.ts';
import { type Command, storedEarlier } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { type ActorsGroup, findActorsGroup, requireGroup, requireHolds, requireRole } from './access.ts';
import { handOver } from './ownership.ts';

type Ids = Membership.Ids;

async function decide(
  command: Command,
  ids: Ids,
  decision: (state: Membership.State, act: Ids & { byId: string }) => Membership.Event[],
): Promise<void> {
  await execute(command, Membership.stream(ids), (state) =>
    decision(state, { ...ids, byId: command.actorId }),
  );
}

export async function requireRoomForGroup({ view, actorId }: Command): Promise<void> {
  const { count = 0 } = (await countGroupsOf(view.db, { memberId: actorId })) ?? {};
  if (count >= Membership.MOST_GROUPS)
    throw conflict(`You can be in ${Membership.MOST_GROUPS} groups at most.`);
}

export async function joinGroup(command: Command, groupId: string): Promise<void> {
  const { privacy, role } = await requireGroup(command, groupId);
  if (!role) await requireRoomForGroup(command);
  const ids = { groupId, memberId: command.actorId };
  await decide(command, ids, (state) => Membership.join(state, ids, privacy));
}

/** Gives the group as it then is to the actor, although they can no longer find one that is secret. */
export async function leaveGroup(command: Command, groupId: string): Promise<ActorsGroup> {
  const group = await requireGroup(command, groupId);
  const ids = { groupId, memberId: command.actorId };
  await decide(command, ids, (state) => Membership.leave(state, ids));
  const outside = {
    status: 'None',
    role: null,
    notifications: null,
    can_read: false,
    cover: null,
    rank: -1,
  } as const;
  const members_count = group.members_count - (group.role ? 1 : 0);
  return (await findActorsGroup(command, groupId)) ?? { ...group, ...outside, members_count };
}

export async function setGroupNotifications(
  command: Command,
  groupId: string,
  level: Membership.NotificationLevel,
): Promise<void> {
  await requireGroup(command, groupId);
  const ids = { groupId, memberId: command.actorId };
  await decide(command, ids, (state) => Membership.setNotifications(state, ids, level));
}

/** An invitation lets someone in, so it takes a moderator unless anyone may join. */
export async function inviteToGroup(command: Command, ids: Ids): Promise<void> {
  const group = await requireGroup(command, ids.groupId);
  requireHolds(group, group.privacy === 'Public' ? 'Member' : 'Moderator');
  await requireMember(command.view, ids.memberId);
  await decide(command, ids, Membership.invite);
}

export async function answerJoinRequest(command: Command, ids: Ids, isApproved: boolean): Promise<void> {
  await requireRole(command, ids.groupId, 'Moderator');
  await decide(command, ids, (state, act) => Membership.answerRequest(state, act, isApproved));
}

export async function removeFromGroup(command: Command, ids: Ids): Promise<void> {
  if (ids.memberId === command.actorId) return void (await leaveGroup(command, ids.groupId));
  const { rank } = await requireRole(command, ids.groupId, 'Moderator');
  await decide(command, ids, (state, act) => Membership.remove(state, act, rank));
}

/** Blocking a moderator is no shield against a ban. */
export async function setBanned(command: Command, ids: Ids, isBanned: boolean): Promise<void> {
  const { rank } = await requireRole(command, ids.groupId, 'Moderator');
  if (!(await hasAccount(command.view.db, ids.memberId))) throw notFound('Member');
  await decide(command, ids, (state, act) =>
    isBanned ? Membership.ban(state, act, rank) : Membership.unban(state, act),
  );
}

export async function changeGroupRole(command: Command, ids: Ids, role: Membership.Role): Promise<void> {
  const group = await requireGroup(command, ids.groupId);
  if (role === 'Owner') {
    if (group.owner_id === ids.memberId && storedEarlier(command, 'MembershipRoleChanged')) return;
    requireHolds(group, 'Owner');
    if (!(await hasAccount(command.view.db, ids.memberId))) throw notFound('Member');
    return handOver(
      command,
      ids.groupId,
      group.role === 'Owner' ? command.actorId : group.owner_id,
      ids.memberId,
    );
  }
  const { rank } = requireHolds(group, ids.memberId === command.actorId ? 'Moderator' : 'Admin');
  await decide(command, ids, (state, act) => Membership.changeRole(state, act, role, rank));
}
