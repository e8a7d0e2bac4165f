import * as Roles from '../../domain/roles.ts';
import { requireAccount, suspendedStaffIds } from '../../projections/admin/queries.ts';
import type { Command } from '../command.ts';
import { execute } from '../execute.ts';
import { grantRole, revokeRole } from '../members.ts';

export async function appoint(command: Command, grant: Roles.Grant): Promise<void> {
  await requireAccount(command.view.db, grant.memberId);
  await grantRole(command, grant);
}

/** An admin who is suspended does not count as one who remains. */
export async function dismiss(command: Command, grant: Roles.Grant): Promise<void> {
  const { db } = command.view;
  await requireAccount(db, grant.memberId);
  const suspended = await suspendedStaffIds(db);
  // The check shares a decision with the revocation, so that two admins cannot dismiss each other at once.
  await execute(command, Roles.stream(), (grants) => {
    const able = grants.filter(({ memberId }) => !suspended.includes(memberId));
    if (grant.role === 'Admin') Roles.requireAnotherAdmin(able, grant.memberId);
    return Roles.revoke(grants, grant);
  });
  // It finds the event written, and ends what depended on the role.
  await revokeRole(command, grant);
}
