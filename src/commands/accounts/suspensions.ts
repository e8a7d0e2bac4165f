import * as Moderation from '../../domain/moderation/moderation.ts';
import { forbidden, type Refusal, Suspended, unauthorized } from '../../domain/refusal.ts';
import { DAY, later } from '../../platform/clock.ts';
import { findSuspension, type SanctionRow } from '../../projections/moderation/sanction-queries.ts';
import { type AnyCommand, newCommand } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { awaitsApproval } from './sign-ups.ts';

export const APPEAL_TOKEN_PREFIX = 'appeal.';

const APPEAL_NEWS = {
  Open: 'Your appeal has not been decided yet.',
  Accepted: '',
  Rejected: 'Your appeal was rejected.',
};

/** Gives whether the member's suspension had run out. */
export async function liftIfDue({ services, now }: AnyCommand, memberId: string): Promise<boolean> {
  const { until, id } = (await findSuspension(services.db, memberId)) ?? {};
  if (!until || new Date(until) > now) return false;
  const target = { targetType: 'Member', targetId: memberId, ownerId: memberId } as const;
  const decision = {
    moderatorId: Moderation.OPERATOR_ID,
    action: 'reinstate',
    note: 'The suspension ran out.',
  } as const;
  // Under the sanction's id, so that a sign-in and the schedule lift it once between them.
  const command = newCommand(services, undefined, { commandId: id }, { since: 0n });
  await execute(command, Moderation.stream(target), () => Moderation.act(target, decision));
  return true;
}

export function termsOf({ reason, until }: Partial<Pick<SanctionRow, 'reason' | 'until'>>): string[] {
  const end = until && `It ends on ${new Date(until).toUTCString()}.`;
  return [end, reason && `The reason given: ${reason}`].flatMap((sentence) => sentence || []);
}

/** Why a member who has shown their credentials is not let in. */
export async function refusalFor(command: AnyCommand, memberId: string): Promise<Refusal> {
  const { services, now } = command;
  if (await awaitsApproval(command, memberId))
    return forbidden('Your sign-up awaits approval. You will be told by mail.');
  const suspension = await findSuspension(services.db, memberId);
  const news = suspension?.appeal_status ? [APPEAL_NEWS[suspension.appeal_status]] : [];
  const expires = later(now, DAY).getTime();
  const token = `${APPEAL_TOKEN_PREFIX}${memberId}.${expires}.${services.signer.sign('appeal', memberId, expires)}`;
  return new Suspended(
    ['This account is suspended.', ...news, ...termsOf(suspension ?? {})].join(' '),
    token,
  );
}

/** It is good for appealing, and for nothing else. */
export function holderOfAppealToken({ services, now }: AnyCommand, token: string): string {
  const [, memberId = '', expires = '', signature = ''] = token.split('.');
  if (Number(expires) > now.getTime() && services.signer.isGenuine(signature, 'appeal', memberId, expires))
    return memberId;
  throw unauthorized('The appeal token is invalid or has expired. Signing in gives a new one.');
}
