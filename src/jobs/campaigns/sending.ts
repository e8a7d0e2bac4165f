import { campaignMail } from '../../commands/campaigns/mail.ts';
import { type AnyCommand, newCommand } from '../../commands/engine/command.ts';
import { execute, stateOf } from '../../commands/engine/execute.ts';
import * as Campaign from '../../domain/campaigns/campaign.ts';
import * as Mailing from '../../domain/campaigns/mailing.ts';
import { earlier, later, MINUTE } from '../../platform/clock.ts';
import { Unavailable } from '../../platform/errors.ts';
import { MailboxUnavailable } from '../../platform/mail/index.ts';
import { enqueue, job } from '../../platform/queue/queue.ts';
import type { MemberRow } from '../../projections/accounts/queries.ts';
import { type CampaignRow, requireCampaign } from '../../projections/campaigns/queries.ts';
import {
  attemptsSince,
  countAudience,
  dueRecipients,
  nextRetry,
} from '../../projections/campaigns/recipient-queries.ts';
import type { Services } from '../../services.ts';
import type { Job } from '../engine/worker.ts';
import { sendMail } from '../mail.ts';

/** The most that a crash can repeat, or that can follow a cancellation. */
const IN_FLIGHT = 5;

interface Run {
  readonly campaignId: string;
  readonly run: number;
}

/** What follows a step: another at once, another at some time, or none. */
type Next = 'now' | Date | 'never';

interface Attempt {
  readonly outcome: Exclude<Mailing.Outcome, 'Failed'>;
  readonly reason?: string;
}

async function mailTo(services: Services, campaign: CampaignRow, member: MemberRow): Promise<Attempt> {
  const ids = { campaignId: campaign.id, memberId: member.id };
  const attempt = await sendMail(services, await campaignMail(services, campaign, member)).then(
    (wasAccepted): Attempt => ({ outcome: wasAccepted ? 'Sent' : 'Refused' }),
    (error: unknown): Attempt => {
      if (!(error instanceof Unavailable)) throw error;
      services.logger.warn({ err: error, ...ids }, 'a campaign mail was deferred');
      // One full mailbox must not hold up everyone after it.
      return { outcome: error instanceof MailboxUnavailable ? 'Deferred' : 'Held', reason: error.message };
    },
  );
  const command = newCommand(services, undefined);
  await execute(command, Mailing.stream(ids), (state) =>
    Mailing.record(state, ids, attempt.outcome, command.now),
  );
  return attempt;
}

/** The new run has a job of its own. */
async function resumeIfDue(command: AnyCommand, campaign: CampaignRow): Promise<Next> {
  const resumesAt = new Date(campaign.resumesAt ?? command.now);
  if (resumesAt > command.now) return resumesAt;
  await execute(command, Campaign.stream(campaign.id), Campaign.resume);
  return 'never';
}

async function startIfDue(command: AnyCommand, campaign: CampaignRow, run: number): Promise<Next> {
  const sendAt = new Date(campaign.sendAt ?? command.now);
  if (sendAt > command.now) return sendAt;
  const audienceSize = await countAudience(command.services.db, campaign);
  await execute(command, Campaign.stream(campaign.id), (state) => Campaign.start(state, run, audienceSize));
  return 'now';
}

async function finishIfSettled(command: AnyCommand, campaign: CampaignRow): Promise<Next> {
  const retryAt = await nextRetry(command.services.db, campaign);
  if (!retryAt) await execute(command, Campaign.stream(campaign.id), Campaign.finish);
  return retryAt ?? 'never';
}

async function mailSome(command: AnyCommand, campaign: CampaignRow, run: number): Promise<Next> {
  const { services, now } = command;
  const due = await dueRecipients(services.db, campaign, now, IN_FLIGHT);
  if (due.length === 0) return finishIfSettled(command, campaign);

  // Counted from what was recorded, so that the limit holds across campaigns, nodes and restarts.
  const recent = await attemptsSince(services.db, earlier(now, MINUTE));
  const room = services.settings.CAMPAIGN_MAILS_PER_MINUTE - recent.count;
  if (room <= 0) return later(new Date(recent.first ?? now), MINUTE);

  // All must end before the job does, or its retry would overlap those still in flight.
  const mailings = due.slice(0, room).map((member) => mailTo(services, campaign, member));
  await Promise.allSettled(mailings);
  const attempts = await Promise.all(mailings);
  const reason = attempts.find(({ outcome }) => outcome === 'Held')?.reason;
  if (reason && !attempts.some(({ outcome }) => outcome === 'Sent')) {
    await execute(command, Campaign.stream(campaign.id), (state) => Campaign.pause(state, run, reason, now));
  }
  return 'now';
}

type Step = (command: AnyCommand, campaign: CampaignRow, run: number) => Promise<Next>;
const STEPS: Partial<Record<Campaign.Status | 'Deleted', Step>> = {
  Scheduled: startIfDue,
  Sending: mailSome,
  Paused: resumeIfDue,
};

async function step(command: AnyCommand, { campaignId, run }: Run): Promise<Next> {
  const { services } = command;
  const state = await stateOf(services, Campaign.stream(campaignId));
  const take = state?.run === run && STEPS[state.status];
  if (!take) return 'never';
  // Who has been mailed is read from the read model, which must not be behind the log.
  await services.core.shows(await services.store.head());
  return take(command, await requireCampaign(services.db, campaignId), run);
}

export const sendCampaign: Job<Run> = {
  name: 'send-campaign',
  lane: 'mail',
  onRestore: 'drop',
  series: 'campaigns',
  async run(run, { services }, { signal }) {
    let next: Next = 'now';
    while (next === 'now' && !signal.aborted) next = await step(newCommand(services, undefined), run);
    if (next === 'never') return;
    const delayMs = next === 'now' ? 0 : next.getTime() - services.clock.now().getTime();
    await enqueue(services.db, [job(sendCampaign, run, delayMs)]);
  },
};
