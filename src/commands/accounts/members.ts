import * as Member from '../../domain/accounts/member.ts';
import { requireNoImitation } from '../../domain/accounts/names.ts';
import type { DomainEvent } from '../../domain/events.ts';
import { mailboxTrait } from '../../domain/moderation/wave.ts';
import { forbidden, invalid } from '../../domain/refusal.ts';
import { raw } from '../../platform/postgres/database.ts';
import type { Settings } from '../../platform/settings.ts';
import { findMembers } from '../../projections/accounts/queries.ts';
import { members } from '../../projections/accounts/tables.ts';
import { canSeeMember } from '../../projections/audience.ts';
import type { Services } from '../../services.ts';
import { type Claim, holderOf } from '../../vault/claims.ts';
import { storePassword } from '../../vault/credentials.ts';
import { type AnyCommand, idFor } from '../engine/command.ts';
import { type Content, content } from '../engine/content.ts';
import { execute, requireWritable, stateOf } from '../engine/execute.ts';
import { refuseListedWords } from '../engine/word-lists.ts';
import { makesWave } from '../moderation/wave-detection.ts';
import { freeIfAbandoned, requireClaim, requireNotKeptForOther } from './claims.ts';
import { useInvitation } from './invite-codes.ts';
import { type Arrival, arrivalOf } from './sign-ups.ts';

export { hashPassword } from '../../vault/credentials.ts';

/**
 * Takes the hash of a password, or an identity at a sign-in provider. Gives the new member's id.
 * Only with an `arrival` do the sign-up mode and the newcomer limits apply.
 */
export async function register(
  command: AnyCommand,
  identity: Member.Identity,
  credential: string | Claim,
  arrival?: Arrival,
): Promise<string> {
  if (!command.services.settings.REGISTRATION_OPEN) throw forbidden('Registration is closed.');
  return createAccount(command, identity, credential, arrival);
}

export async function requireFitNames(
  settings: Settings,
  memberId: string,
  identity: Member.Identity,
): Promise<void> {
  requireNoImitation(identity, settings.SITE_NAME);
  await refuseListedWords(settings, Member.register('unknown', memberId, identity));
}

/** Whether or not registration is open. Without a credential, a mailed link is the only way in. */
export async function createAccount(
  command: AnyCommand,
  identity: Member.Identity,
  credential?: string | Claim,
  arrival?: Arrival,
): Promise<string> {
  const isPassword = typeof credential === 'string';
  const memberId = idFor(command, 'member');
  const claims: Claim[] = [
    { kind: 'email', value: identity.email },
    { kind: 'username', value: identity.username },
    ...(isPassword || !credential ? [] : [credential]),
  ];
  requireWritable(command.services);
  // Before the claims, which a refusal would leave held.
  await requireFitNames(command.services.settings, memberId, identity);
  const arrived = arrival && (await arrivalOf(command, memberId, arrival));
  const decide = (member: Member.State): DomainEvent[] =>
    Member.register(member, memberId, identity).flatMap<DomainEvent>((event) =>
      arrived ? [event, arrived] : event,
    );
  await command.check?.(decide('unknown'));
  // A claim's age tells whether its holder has crashed, so it is made now even for a member who joined long ago.
  const present = { ...command, now: command.services.clock.now() };
  await requireNotKeptForOther(present, identity.email, memberId);
  await Promise.all(claims.map((claim) => freeIfAbandoned(present, claim, memberId)));
  await command.services.db.transaction(async (tx) => {
    for (const claim of claims) await requireClaim(present, tx, claim, memberId);
    await storePassword(tx, memberId, isPassword ? credential : null);
  });
  if (arrived?.data.invitationId) await useInvitation(command, arrived.data.invitationId, memberId);
  await execute<Member.State, DomainEvent>(command, Member.stream(memberId), decide);
  if (arrived && command.services.settings.NEWCOMER_HOURS > 0)
    await makesWave(command, [mailboxTrait(identity.email)], { memberId });
  return memberId;
}

export async function memberIdByEmail(services: Services, email: string): Promise<string | undefined> {
  const holder = await holderOf(services.vault, { kind: 'email', value: email });
  const isRegistered = holder && (await stateOf(services, Member.stream(holder.memberId))) === 'registered';
  return isRegistered ? holder.memberId : undefined;
}

/** Gives each id once, or refuses the field if one is not a member whom the actor may see. */
export async function requireAllMembers(
  { view }: AnyCommand,
  field: string,
  ids: readonly string[],
): Promise<string[]> {
  const known = new Set((await findMembers(view, ids)).map(({ id }) => id));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown) throw invalid(field, `There is no member ${unknown}.`);
  return [...new Set(ids)];
}

export const memberContent: Content = content({
  type: 'Member',
  table: members,
  audience: (viewer, alias) => canSeeMember(viewer, raw(`${alias}.id`)),
  text: ['full_name', 'username', 'bio', 'location', 'work', 'education', 'website'],
  media: 'array[item.avatar_id, item.wallpaper_id]',
  isHidden: 'suspended',
  isGone: 'closed',
});
