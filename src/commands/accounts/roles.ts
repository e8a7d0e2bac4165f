import * as Roles from '../../domain/accounts/roles.ts';
import { requireAccount, suspendedStaffIds } from '../../projections/admin/queries.ts';
import { closeImpersonationsBy } from '../../vault/impersonations.ts';
import type { AnyCommand, Command } from '../engine/command.ts';
import { changes, execute } from '../engine/execute.ts';
import { announceEnded } from './sessions.ts';

async function endImpersonations({ services }: AnyCommand, { memberId, role }: Roles.Grant): Promise<void> {
  if (role === 'Admin') await announceEnded(services, await closeImpersonationsBy(services.db, memberId));
}

export function grantRole(command: AnyCommand, grant: Roles.Grant): Promise<boolean> {
  return changes(command, Roles.stream(), (grants) => Roles.grant(grants, grant));
}

/** For the command line, which can always appoint another admin, and so may remove the last. */
export async function revokeRole(command: AnyCommand, grant: Roles.Grant): Promise<boolean> {
  const wasHeld = await changes(command, Roles.stream(), (grants) => Roles.revoke(grants, grant));
  await endImpersonations(command, grant);
  return wasHeld;
}

export async function appoint(command: Command, grant: Roles.Grant): Promise<void> {
  await requireAccount(command.view.db, grant.memberId);
  await grantRole(command, grant);
}

export async function dismiss(command: Command, grant: Roles.Grant): Promise<void> {
  const { db } = command.view;
  await requireAccount(db, grant.memberId);
  const suspendedIds = await suspendedStaffIds(db);
  await execute(command, Roles.stream(), (grants) => Roles.dismiss(grants, grant, suspendedIds));
  await endImpersonations(command, grant);
}

export async function resign(command: AnyCommand, memberId: string): Promise<void> {
  const suspendedIds = await suspendedStaffIds(command.view.db);
  await execute(command, Roles.stream(), (grants) => Roles.resign(grants, memberId, suspendedIds));
}
