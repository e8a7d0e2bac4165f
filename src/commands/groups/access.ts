import { type Role, rankOf, STAFF_RANK } from '../../domain/groups/membership.ts';
import { forbidden, found } from '../../domain/refusal.ts';
import { findGroup, type GroupRow } from '../../projections/groups/queries.ts';
import type { Command } from '../engine/command.ts';

/** A group as the actor finds it. Their rank is -1 if they are neither in it nor on the site's staff. */
export type ActorsGroup = GroupRow & { readonly rank: number };

export async function findActorsGroup(
  { view, origin }: Command,
  groupId: string,
): Promise<ActorsGroup | undefined> {
  // An impersonation has no staff role.
  const group = await findGroup(view, groupId, !origin.impersonatorId);
  if (!group) return undefined;
  const ownRank = group.role ? rankOf(group.role) : -1;
  return { ...group, rank: group.is_staff ? STAFF_RANK : ownRank };
}

export async function requireGroup(command: Command, groupId: string): Promise<ActorsGroup> {
  return found(await findActorsGroup(command, groupId), 'Group');
}

export const holds = (group: ActorsGroup | undefined, role: Role): boolean =>
  group !== undefined && group.rank >= rankOf(role);

const HOLDERS: Record<Role, string> = {
  Member: 'members',
  Moderator: 'moderators',
  Admin: 'admins',
  Owner: 'owner',
};

export function requireHolds(group: ActorsGroup, role: Role): ActorsGroup {
  if (!holds(group, role)) throw forbidden(`Only the group's ${HOLDERS[role]} can do this.`);
  return group;
}

export async function requireRole(command: Command, groupId: string, role: Role): Promise<ActorsGroup> {
  return requireHolds(await requireGroup(command, groupId), role);
}

export async function requireReader(command: Command, groupId: string): Promise<ActorsGroup> {
  const group = await requireGroup(command, groupId);
  if (group.can_read || holds(group, 'Moderator')) return group;
  throw forbidden(
    group.status === 'Banned' ? 'You are banned from this group.' : "Only the group's members can read it.",
  );
}

/** Tells whether what the actor writes in the group must be approved. */
export async function requireWriter(command: Command, groupId: string): Promise<{ needsApproval: boolean }> {
  const group = found(await findGroup(command.view, groupId), 'Group');
  if (!group.role || !group.can_read) throw forbidden("Only the group's members can write in it.");
  return { needsApproval: group.posts_need_approval && group.role === 'Member' };
}
