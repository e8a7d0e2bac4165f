import { z } from 'zod';
import type { Grant } from '../../commands/accounts/sessions.ts';
import type { Challenge } from '../../commands/accounts/sign-in.ts';
import { cardOfRow, requireMember } from '../../projections/accounts/queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import type { ViewContext } from '../../wire/context.ts';

export const Session = z
  .object({ token: z.string(), refreshToken: z.string(), expiresIn: z.int(), user: UserSummary })
  .meta({ id: 'Session' });

export const SignIn = z
  .union([Session, z.object({ requiresTwoFactor: z.literal(true), twoFactorToken: z.string() })])
  .meta({ id: 'SignIn' });

/** Puts the member in place of their id. */
export async function presentSession<Tokens extends { memberId: string }>(
  context: ViewContext,
  { memberId, ...tokens }: Tokens,
): Promise<Omit<Tokens, 'memberId'> & { user: z.output<typeof UserSummary> }> {
  const member = await requireMember({ ...context.view, viewerId: memberId }, memberId);
  return { ...tokens, user: presentUser(context, cardOfRow(member)) };
}

export async function presentSignIn(
  context: ViewContext,
  outcome: Grant | Challenge,
): Promise<z.output<typeof SignIn>> {
  return 'twoFactorToken' in outcome
    ? { requiresTwoFactor: true, ...outcome }
    : presentSession(context, outcome);
}
