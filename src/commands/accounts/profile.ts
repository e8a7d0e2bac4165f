import { requireNoImitation } from '../../domain/accounts/names.ts';
import * as Profile from '../../domain/accounts/profile.ts';
import * as Roles from '../../domain/accounts/roles.ts';
import { preferencesOf } from '../../projections/notifications/queries.ts';
import { type Claim, type Holder, holderOf, release } from '../../vault/claims.ts';
import { type Command, idFor } from '../engine/command.ts';
import { changes, requireWritable, stateOf } from '../engine/execute.ts';
import { changePreferences, notify } from '../notifications.ts';
import { freeIfAbandoned, requireClaim } from './claims.ts';

interface Renaming {
  readonly epoch: number;
  /** The claim to let go of once the change is in the log. */
  readonly former?: Holder;
}

const claimOn = (username = ''): Claim => ({ kind: 'username', value: username });

/** The member holds both names for a moment. After a crash, whoever next wants the unused one frees it. */
async function beginRenaming(command: Command, username: string): Promise<Renaming> {
  const { services, actorId } = command;
  const { vault, db } = services;
  requireWritable(services);
  const member = await stateOf(services, Profile.stream(actorId));
  const epoch = member.usernameEpoch;
  if (Profile.goesBy(member, username)) return { epoch };

  const wanted = claimOn(username);
  if ((await holderOf(vault, wanted))?.memberId !== actorId) await freeIfAbandoned(command, wanted);
  await requireClaim(command, db, wanted, actorId);
  const former = await holderOf(vault, claimOn(member.profile.username));
  return { epoch, former: former?.memberId === actorId ? former : undefined };
}

/** Only what changes is judged, so that a member keeps a name that they have. The staff may be called what they are. */
async function requireFitNames({ services, actorId }: Command, wanted: Profile.Changes): Promise<void> {
  const [member, grants] = await Promise.all([
    stateOf(services, Profile.stream(actorId)),
    stateOf(services, Roles.stream()),
  ]);
  if (grants.some(({ memberId }) => memberId === actorId)) return;
  const changed = Profile.changesFor(member, wanted);
  const { firstName, lastName } = { ...member.profile, ...changed };
  const parts = (changed.firstName ?? changed.lastName) === undefined ? {} : { firstName, lastName };
  requireNoImitation({ ...changed, ...parts }, services.settings.SITE_NAME);
}

async function changeProfile(command: Command, wanted: Profile.Changes): Promise<boolean> {
  const { services, actorId } = command;
  await requireFitNames(command, wanted);
  const renaming = wanted.username ? await beginRenaming(command, wanted.username) : undefined;
  let decidedInEpoch: number | undefined;
  const isChanged = await changes(command, Profile.stream(actorId), (member) => {
    decidedInEpoch = member.usernameEpoch;
    return Profile.change(member, actorId, wanted, renaming?.epoch);
  });
  // In any other epoch it was a rival request that changed the name, and the former claim is its concern.
  if (renaming?.former && decidedInEpoch === renaming.epoch) await release(services.db, renaming.former);
  return isChanged;
}

async function changeTimeZone(command: Command, timeZone: string | undefined): Promise<boolean> {
  if (!timeZone || timeZone === (await preferencesOf(command.services.db, command.actorId)).timeZone)
    return false;
  await changePreferences(command, { timeZone });
  return true;
}

export async function updateProfile(
  command: Command,
  { timeZone, ...wanted }: Profile.Changes & { timeZone?: string },
): Promise<void> {
  const outcomes = [await changeProfile(command, wanted), await changeTimeZone(command, timeZone)];
  if (!outcomes.includes(true)) return;
  const context = { changeId: idFor(command, 'profile change') };
  await notify(command, { type: 'AccountUpdated', memberId: command.actorId, context });
}
