import * as Member from '../../domain/accounts/member.ts';
import * as Profile from '../../domain/accounts/profile.ts';
import { conflict, Refusal } from '../../domain/refusal.ts';
import { earlier, MINUTE } from '../../platform/clock.ts';
import type { Queryable } from '../../platform/postgres/database.ts';
import { type Claim, holderOf, release, stake } from '../../vault/claims.ts';
import { forgetMember } from '../../vault/member-secrets.ts';
import { UNDO_LASTS_MS } from '../../vault/tokens.ts';
import { type AnyCommand, newCommand } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';

/** A sign-up or a change of username that has held a name this long without finishing has crashed. */
const ABANDONED_AFTER_MS = MINUTE;

export function taken({ kind }: Claim): Refusal {
  if (kind !== 'email' && kind !== 'username') return conflict('This identity is linked to another account.');
  const message = `This ${kind} is already in use.`;
  return new Refusal('CONFLICT', message, { [kind]: [message] });
}

export async function requireClaim(
  { services, now }: AnyCommand,
  tx: Queryable,
  claim: Claim,
  memberId: string,
): Promise<void> {
  if (!(await stake(services.vault, tx, claim, memberId, now))) throw taken(claim);
}

/** Who may still go back to an email, by undoing a change. Until then nobody else can take it. */
async function formerHolderOf({ services, now }: AnyCommand, email: string): Promise<string | undefined> {
  const holder = await holderOf(services.vault, { kind: 'former email', value: email });
  if (!holder || new Date(holder.claimedAt) > earlier(now, UNDO_LASTS_MS)) return holder?.memberId;
  await release(services.db, holder);
  return undefined;
}

export async function requireNotKeptForOther(
  command: AnyCommand,
  email: string,
  memberId: string,
): Promise<void> {
  if (((await formerHolderOf(command, email)) ?? memberId) !== memberId)
    throw taken({ kind: 'email', value: email });
}

/**
 * The abandonment goes in the holder's stream first, so that what was merely slow cannot also finish.
 * A sign-up that runs again, for `claimantId`, keeps what it had claimed.
 */
export async function freeIfAbandoned(
  { services, origin, now }: AnyCommand,
  claim: Claim,
  claimantId?: string,
): Promise<void> {
  const holder = await holderOf(services.vault, claim);
  if (
    !holder ||
    holder.memberId === claimantId ||
    new Date(holder.claimedAt) > earlier(now, ABANDONED_AFTER_MS)
  )
    return;

  const { memberId } = holder;
  // A command of its own, because a retry must judge the claim afresh.
  const tidying = newCommand(services, undefined, { requestId: origin.requestId });
  const { state, events } = await execute(tidying, Profile.stream(memberId), (member) => [
    ...Member.abandon(member.standing, memberId),
    ...(claim.kind === 'username' ? Profile.abandonUsername(member, memberId, claim.value) : []),
  ]);
  if (state.standing === 'abandoned') await services.db.transaction((tx) => forgetMember(tx, memberId));
  else if (state.standing === 'closed' || events.length > 0) await release(services.db, holder);
}
