import { INCIDENT_JOB, type Incident } from '../../commands/accounts/incidents.ts';
import { execute, stateOf } from '../../commands/engine/execute.ts';
import { notify } from '../../commands/notifications.ts';
import * as Member from '../../domain/accounts/member.ts';
import * as Security from '../../domain/accounts/security.ts';
import type { Job } from '../engine/worker.ts';

export const noteIncident: Job<Incident> = {
  ...INCIDENT_JOB,
  async run({ incidentId, memberId, kind, origin }, own) {
    if ((await stateOf(own.services, Member.stream(memberId))) !== 'registered') return;
    const command = { ...own, origin };
    await execute(command, Security.stream(incidentId), (isNoted) => Security.note(isNoted, memberId, kind));
    await notify(command, {
      type: 'SecurityAlert',
      memberId,
      context: { kind, incidentId },
      custom: Security.alertFor(kind),
    });
  },
};
