import * as Quota from '../../domain/assistant/quota.ts';
import { DAY, later, SECOND } from '../../platform/clock.ts';
import { RateLimited } from '../../platform/cluster/rate-limits.ts';
import { type Command, newCommand } from '../engine/command.ts';
import { changes, execute, stateOf } from '../engine/execute.ts';

const idsOf = ({ actorId, now }: Command): Quota.Ids => ({
  memberId: actorId,
  day: now.toISOString().slice(0, 10),
});
const msLeftOfDay = (now: Date): number => DAY - (now.getTime() % DAY);

/** Every call to the model counts, even one that repeats an earlier command. */
const afresh = ({ services, actorId, origin }: Command): Command =>
  newCommand(services, actorId, { ...origin, commandId: undefined });

export async function quotaOf(
  command: Command,
): Promise<{ limit: number; remaining: number; resetsAt: string }> {
  const { services, now } = command;
  const limit = services.settings.AI_MESSAGES_PER_DAY;
  const used = await stateOf(services, Quota.stream(idsOf(command)));
  return {
    limit,
    remaining: Math.max(limit - used, 0),
    resetsAt: later(now, msLeftOfDay(now)).toISOString(),
  };
}

export async function chargeQuota(command: Command): Promise<void> {
  const ids = idsOf(command);
  const limit = command.services.settings.AI_MESSAGES_PER_DAY;
  if (await changes(afresh(command), Quota.stream(ids), (used) => Quota.charge(used, ids, limit))) return;
  const secondsLeft = Math.ceil(msLeftOfDay(command.now) / SECOND);
  throw new RateLimited({ isAllowed: false, limit, remaining: 0, secondsLeft });
}

/** Otherwise a member could get round the quota, by asking for answers that are too long to finish. */
const HALF_ANSWERS = { name: 'unfinished answers', limit: 50, seconds: DAY / SECOND };

export async function refundQuota(command: Command, { sawText }: { sawText: boolean }): Promise<void> {
  if (sawText && !(await command.services.limits.use(HALF_ANSWERS, command.actorId)).isAllowed) return;
  const ids = idsOf(command);
  await execute(afresh(command), Quota.stream(ids), (used) => Quota.refund(used, ids));
}
