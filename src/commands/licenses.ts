import * as License from '../domain/licenses/license.ts';
import { invalid } from '../domain/refusal.ts';
import { claimedId, readKey, wasIssuedBeforeRotation } from '../operations/licenses/keys.ts';
import { earlier } from '../platform/clock.ts';
import { hasAccount } from '../projections/accounts/queries.ts';
import { findLicense, type LicenseRow } from '../projections/licenses/queries.ts';
import { type AnyCommand, type Command, idFor } from './engine/command.ts';
import { execute, stateOf } from './engine/execute.ts';

export type Order = Omit<License.Terms, 'expiresAt'> & { readonly expiresAt?: Date };

/** Gives the new licence's id. */
export async function issueLicense(command: Command, { expiresAt, ...terms }: Order): Promise<string> {
  // A key counts in whole seconds, and a check made here must agree with one made offline.
  const expiry = expiresAt && earlier(expiresAt, expiresAt.getUTCMilliseconds());
  if (expiry && expiry <= command.now) throw invalid('expiresAt', 'This must be in the future.');
  const id = idFor(command, 'license');
  await execute(command, License.stream(id), (state) =>
    License.issue(state, id, command.actorId, { ...terms, expiresAt: expiry?.toISOString() }),
  );
  return id;
}

export async function revokeLicense(command: Command, id: string): Promise<void> {
  await execute(command, License.stream(id), License.revoke);
}

export type Verdict =
  | { readonly license: LicenseRow; readonly fault?: License.Fault }
  | { readonly license?: undefined; readonly fault: License.Fault };

export async function validateKey({ services, view }: AnyCommand, key: string): Promise<Verdict> {
  const read = await readKey(services.secrets, key);
  const licenseId = 'fault' in read ? claimedId(key) : read.id;
  const license = licenseId ? await findLicense(view, licenseId) : undefined;
  if ('fault' in read && !(license && (await wasIssuedBeforeRotation(services.vault, license, key))))
    return read;
  if (!license) return { fault: 'Unknown' };
  return { license, fault: license.status === 'Active' ? undefined : license.status };
}

/** Gives the licence's id. */
export async function activateLicense(command: Command, key: string): Promise<string> {
  const { services, actorId, now } = command;
  const verdict = await validateKey(command, key);
  if (!verdict.license) throw invalid('licenseKey', License.FAULTS[verdict.fault]);
  const stream = License.stream(verdict.license.id);
  const holderId = (await stateOf(services, stream))?.holderId;
  const departedId = holderId && !(await hasAccount(services.db, holderId)) ? holderId : undefined;
  await execute(command, stream, (state) => License.activate(state, actorId, now, departedId));
  return verdict.license.id;
}
