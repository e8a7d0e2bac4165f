import * as Group from '../../domain/groups/group.ts';
import * as Membership from '../../domain/groups/membership.ts';
import { conflict, Refusal } from '../../domain/refusal.ts';
import { findHeir } from '../../projections/groups/upkeep-queries.ts';
import { type AnyCommand, stepOf } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';

/**
 * The new owner takes the role first, which stops them from leaving, and the former one gives it up last.
 * So whatever races with it, the group has an owner who is in it. Its own stream settles rival handovers.
 */
export async function handOver(
  command: AnyCommand,
  groupId: string,
  formerId: string,
  ownerId: string,
): Promise<void> {
  if (formerId === ownerId) return;
  const byId = command.actorId;
  const assign = (step: AnyCommand, memberId: string, role: Membership.Role): Promise<unknown> =>
    execute(step, Membership.stream({ groupId, memberId }), (state) =>
      Membership.assignRole(state, { groupId, memberId, byId }, role),
    );

  const before = await stateOf(command.services, Membership.stream({ groupId, memberId: ownerId }));
  await assign(command, ownerId, 'Owner');
  const { state } = await execute(command, Group.stream(groupId), (group) =>
    Group.handOver(group, formerId, { groupId, byId, ownerId }),
  );
  if (state?.ownerId !== ownerId) {
    await assign(stepOf(command, 'undo'), ownerId, before.role);
    throw conflict('The group has just passed to someone else.');
  }
  await assign(command, formerId, 'Admin');
}

/** One attempt to take a closed account out of a group. A group that has nobody to pass to is deleted. */
export async function dissolveMembership(command: AnyCommand, ids: Membership.Ids): Promise<void> {
  const { groupId, memberId } = ids;
  const isOwner = async (): Promise<boolean> =>
    (await stateOf(command.services, Group.stream(groupId)))?.ownerId === memberId;
  if (await isOwner()) {
    const heirId = await findHeir(command.services.db, groupId);
    if (!heirId) await execute(command, Group.stream(groupId), (group) => Group.discard(group, groupId));
    else
      await handOver(command, groupId, memberId, heirId).catch((error: unknown) => {
        // The heir has just left. The next attempt finds another.
        if (!(error instanceof Refusal)) throw error;
      });
  }
  const isPassedOn = !(await isOwner());
  await execute(stepOf(command, 'leave'), Membership.stream(ids), (state) =>
    Membership.dissolve(state, ids, isPassedOn),
  );
}
