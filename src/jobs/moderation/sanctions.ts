import { liftIfDue, termsOf } from '../../commands/accounts/suspensions.ts';
import { expireEvidence } from '../../commands/moderation/evidence.ts';
import { notify } from '../../commands/notifications.ts';
import type { Sanction, TargetType } from '../../domain/moderation/moderation.ts';
import { HOUR } from '../../platform/clock.ts';
import { workThrough } from '../../platform/concurrency/work-through.ts';
import { job } from '../../platform/queue/queue.ts';
import { idsOfThoseDueBack } from '../../projections/moderation/sanction-queries.ts';
import { sendNotice } from '../accounts/notices.ts';
import type { Reactor, ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import type { Schedule } from '../engine/schedule.ts';
import type { Job } from '../engine/worker.ts';

export const endSuspension: Job<{ memberId: string }> = {
  name: 'end-suspension',
  lane: 'quick',
  onRestore: 'keep',
  run: async ({ memberId }, command) => void (await liftIfDue(command, memberId)),
};

export const sweepModeration: Schedule = {
  name: 'sweep-moderation',
  lane: 'bulk',
  onRestore: 'keep',
  everyMs: HOUR,
  async run(_period, command) {
    await expireEvidence(command);
    await workThrough(
      (limit) => idsOfThoseDueBack(command.view, limit),
      (memberId) => liftIfDue(command, memberId),
    );
  },
};

function newsOf(action: Exclude<Sanction, 'suspend'>, targetType: TargetType): [title: string, news: string] {
  const item = targetType === 'BlogComment' ? 'comment' : targetType.toLowerCase();
  if (action === 'warn')
    return ['A warning', `You have been warned${targetType === 'Member' ? '' : ` over your ${item}`}.`];
  return ['Removed by a moderator', `Your ${item} has been ${action === 'hide' ? 'hidden' : 'deleted'}.`];
}

/** The moderator is not named. */
function tell(
  command: ReactorCommand,
  { ownerId: memberId, sanctionId }: { ownerId: string; sanctionId: string },
  kind: string,
  [title, news]: readonly [string, string],
  reason: string | undefined,
): Promise<void> {
  const custom = {
    title,
    message: [news, ...termsOf({ reason })].join(' '),
    actionUrl: '/settings/standing',
  };
  return notify(command, { type: 'General', memberId, context: { kind, sanctionId }, custom });
}

const handlers: ReactorHandlers = {
  async SanctionIssued({ id: eventId, data }, command) {
    const { action, sanctionId, ownerId: memberId, until } = data;
    if (action === 'suspend' || action === 'warn')
      command.enqueue(job(sendNotice, { eventId, memberId, notice: action, sanctionId }));
    if (until)
      command.enqueue(
        job(endSuspension, { memberId }, Math.max(Date.parse(until) - command.now.getTime(), 0) + 1000),
      );
    if (action !== 'suspend')
      await tell(command, data, 'sanction', newsOf(action, data.targetType), data.reason);
  },
  async AppealDecided({ id: eventId, data }, command) {
    const { outcome, sanctionId, ownerId: memberId } = data;
    if (outcome === 'Rejected')
      command.enqueue(job(sendNotice, { eventId, memberId, notice: 'appealRejected', sanctionId }));
    await tell(
      command,
      data,
      'appealDecided',
      ['Your appeal', `Your appeal was ${outcome.toLowerCase()}.`],
      data.answer,
    );
  },
};

export const sanctionReactor: Reactor = { name: 'sanctions', on: [handlers] };
