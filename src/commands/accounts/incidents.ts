import type * as Security from '../../domain/accounts/security.ts';
import type { Origin } from '../../domain/events.ts';
import type { Queryable } from '../../platform/postgres/database.ts';
import { enqueue, type JobKind, job } from '../../platform/queue/queue.ts';
import { type AnyCommand, idFor } from '../engine/command.ts';

export interface Incident {
  readonly incidentId: string;
  readonly memberId: string;
  readonly kind: Security.Kind;
  readonly origin: Origin;
}

export const INCIDENT_JOB: JobKind<Incident> = {
  name: 'note-security-incident',
  lane: 'quick',
  onRestore: 'finish',
};

/** The log cannot share a transaction with the vault, but the queue can: the event and the alert follow from it. */
export function reportIncident(
  command: AnyCommand,
  tx: Queryable,
  memberId: string,
  kind: Security.Kind,
): Promise<void> {
  const incident = { incidentId: idFor(command, kind), memberId, kind, origin: command.origin };
  return enqueue(tx, [job(INCIDENT_JOB, incident)]);
}
