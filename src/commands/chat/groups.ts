import * as Group from '../../domain/chat/group.ts';
import { notFound } from '../../domain/refusal.ts';
import { requireMember } from '../../projections/accounts/queries.ts';
import { requireConversationMembers, requireSeat } from '../../projections/chat/queries.ts';
import { requireAllMembers } from '../accounts/members.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { requireReach } from '../privacy.ts';

/** Gives the new conversation's id. */
export async function createGroup(
  command: Command,
  name: string,
  invited: readonly string[],
): Promise<string> {
  const ids = { conversationId: idFor(command, 'group'), byId: command.actorId };
  const memberIds = await requireAllMembers(command, 'memberIds', invited);
  await requireReach(command, 'whoCanAddToChats', memberIds);
  const most = command.services.settings.MAX_GROUP_MEMBERS;
  await execute(command, Group.stream(ids.conversationId), (group) =>
    Group.create(group, ids, name, memberIds, most),
  );
  return ids.conversationId;
}

async function changeGroup(
  command: Command,
  conversationId: string,
  decide: (group: Group.State, ids: Group.Ids) => Group.Event[],
): Promise<void> {
  if ((await requireSeat(command.view, conversationId)).type !== 'group') throw notFound('Group');
  const ids = { conversationId, byId: command.actorId };
  await execute(command, Group.stream(conversationId), (group) => decide(group, ids));
}

export function renameGroup(command: Command, conversationId: string, name: string): Promise<void> {
  return changeGroup(command, conversationId, (group, ids) => Group.rename(group, ids, name));
}

export async function addToGroup(
  command: Command,
  conversationId: string,
  invited: readonly string[],
): Promise<void> {
  const memberIds = await requireAllMembers(command, 'memberIds', invited);
  const present = await requireConversationMembers(command.view, conversationId);
  if (present.type !== 'group') throw notFound('Group');
  const newcomers = memberIds.filter((id) => !present.memberIds.includes(id));
  await requireReach(command, 'whoCanAddToChats', newcomers);
  const most = command.services.settings.MAX_GROUP_MEMBERS;
  await changeGroup(command, conversationId, (group, ids) => Group.add(group, ids, memberIds, most));
}

/** It works across a block too: otherwise blocking the owner would make a member impossible to remove. */
export function removeFromGroup(command: Command, conversationId: string, memberId: string): Promise<void> {
  return changeGroup(command, conversationId, (group, ids) => Group.remove(group, ids, memberId));
}

export async function assignRole(
  command: Command,
  conversationId: string,
  memberId: string,
  role: Group.Role,
): Promise<void> {
  await requireMember(command.view, memberId);
  await changeGroup(command, conversationId, (group, ids) => Group.assign(group, ids, memberId, role));
}

/** Leaves a group on behalf of a closed account. */
export async function withdrawFromGroup(
  command: AnyCommand,
  conversationId: string,
  memberId: string,
): Promise<void> {
  await execute(command, Group.stream(conversationId), (group) =>
    group.roles.has(memberId) ? Group.remove(group, { conversationId, byId: memberId }, memberId) : [],
  );
}
