import * as Moderation from '../../domain/groups/moderation.ts';
import { found, notFound } from '../../domain/refusal.ts';
import {
  findGroupItem,
  findGroupReport,
  type GroupItem,
} from '../../projections/groups/moderation-queries.ts';
import type { Command } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { findActorsGroup, holds, requireRole } from './access.ts';

async function decide(
  command: Command,
  { groupId, itemType, itemId, authorId }: GroupItem,
  decision: (state: Moderation.State, act: Moderation.Act) => Moderation.Event[],
): Promise<void> {
  const act = { groupId, itemType, itemId, authorId, byId: command.actorId };
  await execute(command, Moderation.stream(itemId), (state) => decision(state, act));
}

async function requireModeratedPost(command: Command, groupId: string, id: string): Promise<GroupItem> {
  await requireRole(command, groupId, 'Moderator');
  const item = await findGroupItem(command.view.db, { id });
  if (item?.itemType !== 'Post' || item.groupId !== groupId) throw notFound('Post');
  return item;
}

export async function approveGroupPost(command: Command, groupId: string, postId: string): Promise<void> {
  const post = await requireModeratedPost(command, groupId, postId);
  await decide(command, post, (state, act) => Moderation.approve(state, act, post.heldRevision ?? -1));
}

export async function setGroupPostPinned(
  command: Command,
  groupId: string,
  postId: string,
  isPinned: boolean,
): Promise<void> {
  const post = await requireModeratedPost(command, groupId, postId);
  await decide(command, post, (state, act) => Moderation.setPinned(state, act, isPinned));
}

export async function dismissGroupReport(command: Command, groupId: string, reportId: string): Promise<void> {
  await requireRole(command, groupId, 'Moderator');
  const report = found(await findGroupReport(command.view, groupId, reportId), 'Report');
  await decide(command, report, (state, act) => Moderation.dismiss(state, act, reportId));
}

/**
 * Whether the item is in a group and the actor may delete it, seen or not: as its author, who may have left,
 * or as a moderator, whose act is then logged.
 */
export async function authorizeGroupDeletion(
  command: Command,
  itemType: Moderation.ItemType,
  id: string,
): Promise<boolean> {
  const item = await findGroupItem(command.view.db, { id });
  if (item?.itemType !== itemType) return false;
  if (item.authorId === command.actorId) return true;
  if (!holds(await findActorsGroup(command, item.groupId), 'Moderator')) return false;
  await decide(command, item, Moderation.remove);
  return true;
}
