import { z } from 'zod';
import type { Challenge } from '../../commands/accounts/sign-in.ts';
import type { Grant } from '../../commands/sessions.ts';
import { cardOfRow, requireMember } from '../../projections/members/queries.ts';
import { presentUser, UserSummary } from './members.ts';
import type { Stage } from './stage.ts';

export const Session = z
  .object({ token: z.string(), refreshToken: z.string(), expiresIn: z.int(), user: UserSummary })
  .meta({ id: 'Session' });

export const SignIn = z
  .union([Session, z.object({ requiresTwoFactor: z.literal(true), twoFactorToken: z.string() })])
  .meta({ id: 'SignIn' });

/** Puts the member in place of their id. */
export async function presentSession<Tokens extends { memberId: string }>(
  stage: Stage,
  { memberId, ...tokens }: Tokens,
): Promise<Omit<Tokens, 'memberId'> & { user: z.output<typeof UserSummary> }> {
  const member = await requireMember({ ...stage.view, viewerId: memberId }, memberId);
  return { ...tokens, user: presentUser(stage, cardOfRow(member)) };
}

export async function presentSignIn(
  stage: Stage,
  outcome: Grant | Challenge,
): Promise<z.output<typeof SignIn>> {
  return 'twoFactorToken' in outcome
    ? { requiresTwoFactor: true, ...outcome }
    : presentSession(stage, outcome);
}
