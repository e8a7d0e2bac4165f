import type { Command } from '../engine/command.ts';
import { findSubject, rule } from '../moderation/moderation.ts';
import { requireRole } from './access.ts';
import { discardGroup } from './groups.ts';

/** By the site's staff it is a sanction, of which the owner is told and against which they can appeal. */
export async function deleteGroup(command: Command, groupId: string): Promise<void> {
  const { owner_id: ownerId } = await requireRole(command, groupId, 'Owner');
  if (ownerId === command.actorId) return discardGroup(command, groupId);
  const target = { targetType: 'Group', targetId: groupId, ownerId } as const;
  await rule(command, target, await findSubject(command.view.db, target), { action: 'delete' });
}
