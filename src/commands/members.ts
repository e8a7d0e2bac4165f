import * as Member from '../domain/members.ts';
import { invalid, Refusal } from '../domain/refusal.ts';
import * as Roles from '../domain/roles.ts';
import { type Claim, holderOf, releaseAll, stake } from '../eventstore/vault/claims.ts';
import { removeCredentials, storePassword } from '../eventstore/vault/credentials.ts';
import { earlier, MINUTE } from '../platform/clock.ts';
import { findMembers } from '../projections/members/queries.ts';
import { type AnyCommand, idFor, type Services } from './command.ts';
import { changes, execute, requireWritable, stateOf } from './execute.ts';

export { hashPassword } from '../eventstore/vault/credentials.ts';

/** A sign-up that has held a name this long without finishing has crashed. */
const ABANDONED_AFTER_MS = MINUTE;

function taken({ kind }: Claim): Refusal {
  const message = `This ${kind} is already in use.`;
  return new Refusal('CONFLICT', message, { [kind]: [message] });
}

/** The abandonment goes in the claimant's stream first, so that a merely slow sign-up cannot also finish. */
async function abandon(command: AnyCommand, memberId: string): Promise<void> {
  const { state } = await execute(command, Member.stream(memberId), (member) =>
    Member.abandon(member, memberId),
  );
  if (state !== 'abandoned') return;
  await command.services.db.transaction(async (tx) => {
    await releaseAll(tx, memberId);
    await removeCredentials(tx, memberId);
  });
}

async function freeIfAbandoned(command: AnyCommand, claim: Claim): Promise<void> {
  const holder = await holderOf(command.services.vault, claim);
  if (!holder || new Date(holder.claimedAt) > earlier(command.now, ABANDONED_AFTER_MS)) return;
  await abandon(command, holder.memberId);
}

/** Gives the new member's id. */
export async function register(
  command: AnyCommand,
  identity: Member.Identity,
  passwordHash: string,
): Promise<string> {
  const { vault, db } = command.services;
  const memberId = idFor(command, 'member');
  const claims: Claim[] = [
    { kind: 'email', value: identity.email },
    { kind: 'username', value: identity.username },
  ];
  requireWritable(command.services);
  await Promise.all(claims.map((claim) => freeIfAbandoned(command, claim)));
  await db.transaction(async (tx) => {
    for (const claim of claims) {
      if (!(await stake(vault, tx, claim, memberId, command.now))) throw taken(claim);
    }
    await storePassword(tx, memberId, passwordHash);
  });
  await execute(command, Member.stream(memberId), (member) => Member.register(member, memberId, identity));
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

export function grantRole(command: AnyCommand, grant: Roles.Grant): Promise<boolean> {
  return changes(command, Roles.stream(), (grants) => Roles.grant(grants, grant));
}

export function revokeRole(command: AnyCommand, grant: Roles.Grant): Promise<boolean> {
  return changes(command, Roles.stream(), (grants) => Roles.revoke(grants, grant));
}
