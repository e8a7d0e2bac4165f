import { z } from 'zod';
import { conflict, found } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, instant, memberKey } from '../schema.ts';

export const STATUSES = ['Active', 'Expired', 'Revoked'] as const;
export type Status = (typeof STATUSES)[number];

/** Why a key is refused. */
export const FAULTS = {
  Malformed: 'This is not a licence key.',
  InvalidSignature: 'This key has been changed, or was issued somewhere else.',
  Unknown: 'There is no record of this licence.',
  Expired: 'This licence has expired.',
  Revoked: 'This licence has been revoked.',
} as const;
export type Fault = keyof typeof FAULTS;

export const stream = (licenseId: string): Aggregate<State, Event> => ({
  name: `license-${licenseId}`,
  initial: null,
  evolve,
});

export interface Terms {
  readonly licensee: string;
  readonly plan: string;
  readonly features: string[];
  readonly expiresAt?: string;
}

export const events = {
  LicenseIssued: event({
    summary: 'An admin issued a licence.',
    facts: { licenseId: id, adminId: id, expiresAt: instant.optional() },
    // The vault key is the licence's own, so that the licence outlives the admin's account.
    personal: {
      fields: { licensee: z.string(), plan: z.string(), features: z.array(z.string()) },
      key: ({ licenseId }) => memberKey(licenseId),
    },
  }),
  LicenseActivated: event({
    summary: 'A member tied a licence to their account.',
    facts: { licenseId: id, memberId: id },
  }),
  LicenseRevoked: event({ summary: 'A licence was revoked, for good.', facts: { licenseId: id } }),
};
export type Event = EventOf<typeof events>;

interface License {
  readonly licenseId: string;
  readonly expiresAt?: string;
  readonly holderId?: string;
  readonly isRevoked: boolean;
}
export type State = License | null;

function evolve(state: State, { type, data }: Event): State {
  if (type === 'LicenseIssued')
    return { licenseId: data.licenseId, expiresAt: data.expiresAt, isRevoked: false };
  return (
    state &&
    (type === 'LicenseActivated' ? { ...state, holderId: data.memberId } : { ...state, isRevoked: true })
  );
}

export function issue(state: State, licenseId: string, adminId: string, terms: Terms): Event[] {
  return state ? [] : [{ type: 'LicenseIssued', data: { licenseId, adminId, ...terms } }];
}

/** A licence has one holder. `departedId` names one who has closed their account, and so let it go. */
export function activate(state: State, memberId: string, now: Date, departedId?: string): Event[] {
  const { licenseId, expiresAt, holderId, isRevoked } = found(state, 'Licence');
  if (isRevoked) throw conflict(FAULTS.Revoked);
  if (expiresAt && new Date(expiresAt) <= now) throw conflict(FAULTS.Expired);
  if (holderId === memberId) return [];
  if (holderId && holderId !== departedId) throw conflict('Another member has activated this licence.');
  return [{ type: 'LicenseActivated', data: { licenseId, memberId } }];
}

export function revoke(state: State): Event[] {
  const { licenseId, isRevoked } = found(state, 'Licence');
  if (isRevoked) throw conflict(FAULTS.Revoked);
  return [{ type: 'LicenseRevoked', data: { licenseId } }];
}
