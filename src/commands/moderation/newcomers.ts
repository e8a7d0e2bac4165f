import { type DomainEvent, writingIn } from '../../domain/events.ts';
import type { Approach } from '../../domain/moderation/approaches.ts';
import { approachIn, DAILY_LIMITS, MOST_MENTIONS, textIn } from '../../domain/moderation/approaches.ts';
import { canonicalHost, type Link, linksIn } from '../../domain/moderation/links.ts';
import { type Act, isPestering, targetTrait, traitsOf } from '../../domain/moderation/wave.ts';
import type { NewNotification } from '../../domain/notifications/notification.ts';
import { forbidden, invalid, type Refusal } from '../../domain/refusal.ts';
import { type Bucket, RateLimited } from '../../platform/cluster/rate-limits.ts';
import { clientUrl, type Settings } from '../../platform/settings.ts';
import { findNewcomer, type Newcomer, newcomerRule } from '../../projections/moderation/newcomer-queries.ts';
import type { AnyCommand } from '../engine/command.ts';
import { joinsWaveFrom, makesWave, noteActs } from './wave-detection.ts';

const DAY_SECONDS = 86_400;
const MOST_LINKS_AT_ONCE = 5;
const NOTIFICATIONS: Bucket = { name: 'notifications from newcomers', limit: 15, seconds: 3600 };

const SAME_LINK: Bucket = { name: 'one link among newcomers', limit: 10, seconds: 3600 };

const held = (): Refusal =>
  forbidden(
    'Many new accounts have acted as yours has, so the staff will look at it first. Until then you can reach only your friends.',
  );

/** The member, if they are a newcomer and a stranger to `otherId`. */
async function findUnknown(
  { services, now }: AnyCommand,
  memberId: string,
  otherId: string | undefined,
): Promise<Newcomer | undefined> {
  const rule = newcomerRule(services.settings, now);
  const newcomer = rule && (await findNewcomer(services.db, { ...rule, memberId, otherId }));
  return newcomer?.isKnown ? undefined : newcomer;
}

function outwardLinks(settings: Settings, text: string): Link[] {
  const ownHost = canonicalHost(new URL(clientUrl(settings)).host);
  const links = linksIn(text).filter(({ host, isCertain }) => isCertain && host !== ownHost);
  return [...new Map(links.map((link) => [link.host + link.path, link])).values()];
}

async function spend(
  { services }: AnyCommand,
  memberId: string,
  kind: keyof typeof DAILY_LIMITS,
): Promise<void> {
  const limit = DAILY_LIMITS[kind];
  const allowance = await services.limits.use(
    { name: `newcomers' ${kind}`, limit, seconds: DAY_SECONDS },
    memberId,
  );
  if (!allowance.isAllowed)
    throw new RateLimited(allowance, `A new account is limited to ${limit} ${kind} a day among strangers.`);
}

/** This puts nobody on hold: friends who pass a link round may be honest. A verified email as well lifts it. */
async function spendOnLinks(
  { services }: AnyCommand,
  newcomer: Newcomer,
  links: readonly Link[],
): Promise<void> {
  if (newcomer.hasFriends && newcomer.isVerified) return;
  for (const { host, path } of links) {
    const allowance = await services.limits.use(SAME_LINK, services.signer.sign('link', host + path));
    const message = `Many new accounts have just shared this link to ${host}. Share it with friends only, or later.`;
    if (!allowance.isAllowed) throw new RateLimited(allowance, message);
  }
}

async function pestersWithOthers(
  command: AnyCommand,
  memberId: string,
  newcomer: Newcomer,
  { kind, toId }: Approach,
  hasLinks: boolean,
): Promise<boolean> {
  const acts: Act[] = hasLinks ? ['links'] : [];
  if (toId && kind !== 'reactions') acts.push(`${kind} ${toId}`);
  const all = acts.length > 0 ? await noteActs(command, memberId, acts) : [];
  if (toId) return isPestering(newcomer, all, toId) && makesWave(command, [targetTrait(toId)], { memberId });
  const isSuspect = kind === 'posts' && (hasLinks || !newcomer.hasFriends);
  return isSuspect && newcomer.network !== null && joinsWaveFrom(command, newcomer.network, memberId);
}

/** Costs an established member one lookup, and only for what can reach a stranger. */
export async function limitNewcomer(command: AnyCommand, events: readonly DomainEvent[]): Promise<void> {
  const { actorId, services } = command;
  const event = events.find(approachIn);
  const approach = event && approachIn(event);
  const newcomer = actorId && approach && (await findUnknown(command, actorId, approach.toId));
  if (!newcomer) return;
  if (newcomer.isHeld) throw held();

  const writing = writingIn(event);
  const [field = 'body'] = Object.keys(writing?.texts ?? {});
  const text = events.map(textIn).join('\n');
  const links = outwardLinks(services.settings, text);
  if ('mentionedIds' in event.data && event.data.mentionedIds.length > MOST_MENTIONS)
    throw invalid(field, `A new account can mention ${MOST_MENTIONS} members at once.`);
  if (links.length > MOST_LINKS_AT_ONCE)
    throw invalid(field, `A new account can give ${MOST_LINKS_AT_ONCE} links at once.`);
  if (approach.kind) await spend(command, actorId, approach.kind);
  if (links.length > 0) await spend(command, actorId, 'links');

  // One introduction sent to many people is no wave, so a request's words count only by their links.
  const traits = traitsOf(newcomer, approach.kind === 'requests' ? '' : text, links);
  const use = {
    memberId: actorId,
    itemId: approach.kind === 'requests' ? actorId : writing?.target.targetId,
  };
  if (await makesWave(command, traits, use)) throw held();
  if (await pestersWithOthers(command, actorId, newcomer, approach, links.length > 0)) throw held();
  if (approach.kind !== 'requests') await spendOnLinks(command, newcomer, links);
}

export async function isFromNewcomer(
  command: AnyCommand,
  { type, memberId, senderId }: NewNotification,
): Promise<boolean> {
  return Boolean(senderId && type !== 'GroupMessage' && (await findUnknown(command, senderId, memberId)));
}

/** Counts a notification from a newcomer. What is past the limit still arrives, without one. */
export async function isWithinNewcomerLimit({ services }: AnyCommand, memberId: string): Promise<boolean> {
  return (await services.limits.use(NOTIFICATIONS, memberId)).isAllowed;
}

/** One who accepts requests is evidently glad of them. */
export function renewNewcomerLimit({ services }: AnyCommand, memberId: string): Promise<void> {
  return services.limits.reset(NOTIFICATIONS, memberId);
}
