import * as Invitation from '../../domain/accounts/invitation.ts';
import { forbidden, invalid } from '../../domain/refusal.ts';
import { id } from '../../domain/schema.ts';
import { DAY, earlier, later } from '../../platform/clock.ts';
import type { Signer } from '../../platform/crypto/signer.ts';
import { placesOfferedSince } from '../../projections/accounts/invite-code-queries.ts';
import { findAddressee } from '../../projections/accounts/queries.ts';
import { findNewcomer, newcomerRule } from '../../projections/moderation/newcomer-queries.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';

const PLACES_A_WEEK = 10;

/** Signed, so that the log, which holds the id, does not hold the code. */
export const codeOf = (signer: Signer, invitationId: string): string =>
  `${invitationId}.${signer.sign('invitation', invitationId)}`;

async function requirePlaces({ services, view, actorId, now }: Command, wanted: number): Promise<void> {
  const rule = newcomerRule(services.settings, now);
  if (rule && (await findNewcomer(services.db, { ...rule, memberId: actorId })))
    throw forbidden('A new account cannot invite others yet.');
  if ((await placesOfferedSince(view, earlier(now, 7 * DAY))) + wanted > PLACES_A_WEEK)
    throw invalid('maxUses', `You can invite ${PLACES_A_WEEK} people a week.`);
}

export async function invite(
  command: Command,
  { maxUses, days, isStaff }: { maxUses: number; days: number; isStaff: boolean },
): Promise<Invitation.Invitation> {
  const invitationId = idFor(command, 'invitation');
  const made = {
    invitationId,
    inviterId: command.actorId,
    maxUses,
    expiresAt: later(command.now, days * DAY).toISOString(),
  };
  if (!isStaff && !command.stored?.length) await requirePlaces(command, maxUses);
  await execute(command, Invitation.stream(invitationId), (state) => Invitation.make(state, made));
  return made;
}

export async function withdrawInvitation(command: Command, invitationId: string): Promise<void> {
  await execute(command, Invitation.stream(invitationId), (state) =>
    Invitation.withdraw(state, command.actorId),
  );
}

/** Gives the id of the invitation. It works only while whoever made it is in good standing. */
export async function requireInvitation(
  { services, now }: AnyCommand,
  code: string | undefined,
): Promise<string> {
  if (!code) throw invalid('inviteCode', 'This site is by invitation, so signing up needs a code.');
  const [invitationId = '', signature = ''] = code.split('.');
  if (
    !id.safeParse(invitationId).success ||
    !services.signer.isGenuine(signature, 'invitation', invitationId)
  )
    throw Invitation.deadCode();
  const { inviterId } = Invitation.requireUsable(
    await stateOf(services, Invitation.stream(invitationId)),
    now,
  );
  if (!(await findAddressee(services.db, { id: inviterId }))) throw Invitation.deadCode();
  return invitationId;
}

export async function useInvitation(
  command: AnyCommand,
  invitationId: string,
  memberId: string,
): Promise<void> {
  await execute(command, Invitation.stream(invitationId), (state) =>
    Invitation.use(state, memberId, command.now),
  );
}
