import * as Group from '../../domain/groups/group.ts';
import * as Membership from '../../domain/groups/membership.ts';
import type { UploadedFile } from '../../platform/media/uploads.ts';
import { canFindGroup } from '../../projections/groups/audience.ts';
import { groups } from '../../projections/groups/tables.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { type Content, content } from '../engine/content.ts';
import { execute } from '../engine/execute.ts';
import { refuseListedWords } from '../engine/word-lists.ts';
import { storeCover } from '../media.ts';
import { requireRole } from './access.ts';
import { requireRoomForGroup } from './memberships.ts';

const storeCoverOf = (
  command: Command,
  itemId: string,
  files: readonly UploadedFile[],
): Promise<string | undefined> =>
  storeCover(command, files, { use: 'Group', itemId, itemStream: Group.stream(itemId).name });

/** Gives the new group's id. Its owner joins first, so that no crash can leave it without one. */
export async function createGroup(
  command: Command,
  setup: Group.Setup,
  files: readonly UploadedFile[] = [],
): Promise<string> {
  const groupId = idFor(command, 'group');
  const [act, owner] = [
    { groupId, byId: command.actorId },
    { groupId, memberId: command.actorId },
  ];
  await requireRoomForGroup(command);
  // A refusal must come before the owner joins, and a check spends allowances, so it is made once.
  const creation = Group.create(null, act, setup);
  await refuseListedWords(command.services.settings, creation);
  if (!command.stored?.length) await command.check?.(creation);
  const coverId = await storeCoverOf(command, groupId, files);
  await execute(command, Membership.stream(owner), (state) => Membership.beginAsOwner(state, owner));
  await execute({ ...command, check: undefined }, Group.stream(groupId), (state) =>
    Group.create(state, act, { ...setup, coverId }),
  );
  return groupId;
}

export async function changeGroup(
  command: Command,
  groupId: string,
  changes: Group.Changes,
  files: readonly UploadedFile[] = [],
): Promise<void> {
  await requireRole(command, groupId, 'Admin');
  const coverId = (await storeCoverOf(command, groupId, files)) ?? changes.coverId;
  await execute(command, Group.stream(groupId), (state) =>
    Group.change(state, { groupId, byId: command.actorId }, { ...changes, coverId }),
  );
}

export async function discardGroup(command: AnyCommand, groupId: string): Promise<void> {
  await execute(command, Group.stream(groupId), (state) => Group.discard(state, groupId));
}

export const groupContent: Content = content({
  type: 'Group',
  table: groups,
  audience: canFindGroup,
  text: ['name', 'description', 'rules'],
  media: 'array[item.cover_id]',
  discard: discardGroup,
});
