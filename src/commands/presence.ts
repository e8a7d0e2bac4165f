import * as Visit from '../domain/accounts/visits.ts';
import { dropLapsedLeases, forgetDeadNodes, lapsedLeases, presenceOf } from '../platform/cluster/presence.ts';
import type { Services } from '../services.ts';
import { newCommand } from './engine/command.ts';
import { execute } from './engine/execute.ts';

const SWEPT_AT_ONCE = 500;

/**
 * Makes the log agree with the leases. It looks at them again after each write,
 * because another node may have changed them and found the log still in agreement.
 */
export async function recordPresence(services: Services, memberId: string, seenAt?: string): Promise<void> {
  let recorded: Visit.OnlineUntil | undefined;
  for (;;) {
    const { connectedUntil } = await presenceOf(services.db, memberId);
    if (connectedUntil === recorded) return;
    const command = newCommand(services, undefined);
    await execute(command, Visit.presenceStream(memberId), (state) =>
      connectedUntil === null
        ? Visit.beOffline(state, memberId, seenAt ?? command.now.toISOString())
        : Visit.beOnline(state, memberId, connectedUntil, command.now),
    );
    recorded = connectedUntil;
  }
}

/** Takes offline those who were connected only to nodes that have died. */
export async function sweepDeadNodes(services: Services): Promise<void> {
  const { db } = services;
  for (;;) {
    const leases = await lapsedLeases(db, SWEPT_AT_ONCE);
    if (leases.length === 0) return forgetDeadNodes(db);
    await Promise.all(
      leases.map(({ memberId, seenAt }) => recordPresence(services, memberId, seenAt ?? undefined)),
    );
    await dropLapsedLeases(db, leases);
  }
}
