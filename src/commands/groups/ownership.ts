import type { Recorded } from '../../domain/events.ts';
import * as Group from '../../domain/groups/group.ts';
import * as Membership from '../../domain/groups/membership.ts';
import { conflict, Refusal } from '../../domain/refusal.ts';
import { findHeir } from '../../projections/groups/upkeep-queries.ts';
import { type AnyCommand, newCommand, stepOf } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';

interface Handover {
  readonly groupId: string;
  readonly formerId: string;
  readonly ownerId: string;
  /** What the new owner goes back to, if a rival handover wins. */
  readonly roleBefore: Membership.Role;
}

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
  const ids = { groupId, memberId: ownerId };
  const before = await stateOf(command.services, Membership.stream(ids));
  await execute(command, Membership.stream(ids), (state) =>
    Membership.takeOver(state, { ...ids, byId: command.actorId }, formerId),
  );
  await finishHandover(command, { groupId, formerId, ownerId, roleBefore: before.role });
}

async function finishHandover(
  command: AnyCommand,
  { groupId, formerId, ownerId, roleBefore }: Handover,
): Promise<void> {
  const byId = command.actorId;
  const assign = (step: AnyCommand, memberId: string, role: Membership.Role): Promise<unknown> =>
    execute(step, Membership.stream({ groupId, memberId }), (state) =>
      Membership.assignRole(state, { groupId, memberId, byId }, role),
    );

  const { state, events } = await execute(command, Group.stream(groupId), (group) =>
    Group.handOver(group, formerId, { groupId, byId, ownerId }),
  );
  if (events.length === 0 && state?.ownerId !== ownerId) {
    await assign(stepOf(command, 'undo'), ownerId, roleBefore);
    throw conflict('The group has just passed to someone else.');
  }
  await assign(command, formerId, 'Admin');
}

/** Runs the rest of a handover again as the same command, which adds only what a crash has left undone. */
export async function resumeHandover(
  { data, metadata, position }: Recorded<'MembershipRoleChanged'>,
  { services }: AnyCommand,
): Promise<void> {
  const { groupId, memberId: ownerId, formerOwnerId: formerId, replaces: roleBefore } = data;
  if (!formerId || !roleBefore) return;
  if ((await stateOf(services, Membership.stream(data))).role !== 'Owner') return;
  const { commandId, requestId, impersonatorId } = metadata;
  const command = newCommand(
    services,
    data.byId,
    { commandId, requestId, impersonatorId },
    { since: position },
  );
  await finishHandover(command, { groupId, formerId, ownerId, roleBefore });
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
