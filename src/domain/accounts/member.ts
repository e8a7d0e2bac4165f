import { z } from 'zod';
import { writing } from '../moderation/targets.ts';
import { conflict } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';

export const stream = (memberId: string): Aggregate<State, Event> => ({
  name: `member-${memberId}`,
  initial: 'unknown',
  evolve,
});

const identity = {
  email: z.string(),
  username: z.string(),
  firstName: z.string(),
  lastName: z.string(),
  fullName: z.string(),
  dateOfBirth: z.iso.date().optional(),
  timeZone: z.string().optional(),
};
export type Identity = z.output<z.ZodObject<typeof identity>>;

export const events = {
  MemberRegistered: event({
    summary: 'Someone signed up.',
    facts: { memberId: id },
    personal: { fields: identity, key: ({ memberId }) => memberKey(memberId) },
    forOthers: ({ memberId, username, firstName, lastName, fullName }) =>
      writing('Member', memberId, memberId, { username, fullName, firstName, lastName }),
  }),
  AccountClosed: event({ summary: 'A member closed their account, for good.', facts: { memberId: id } }),
  MemberDataPurged: event({
    summary:
      'Every read model drops what it holds of a closed account. It comes again if a write of theirs arrives late.',
    facts: { memberId: id },
  }),
  RegistrationAbandoned: event({
    summary: 'A sign-up never finished, so the email and username that it held were freed.',
    facts: { memberId: id },
  }),
};
export type Event = EventOf<typeof events>;

export type State = 'unknown' | 'registered' | 'abandoned' | 'closed';

const STATE_AFTER: Partial<Record<string, State>> = {
  MemberRegistered: 'registered',
  RegistrationAbandoned: 'abandoned',
  AccountClosed: 'closed',
  MemberDataPurged: 'closed',
};

/** The stream also holds the events of the profile, which leave the standing as it is. */
export function evolve(state: State, { type }: Event): State {
  return STATE_AFTER[type] ?? state;
}

export function register(state: State, memberId: string, identity: Identity): Event[] {
  if (state === 'abandoned') throw conflict('This sign-up took too long. Please try again.');
  return state === 'unknown' ? [{ type: 'MemberRegistered', data: { memberId, ...identity } }] : [];
}

export function abandon(state: State, memberId: string): Event[] {
  return state === 'unknown' ? [{ type: 'RegistrationAbandoned', data: { memberId } }] : [];
}

export function close(state: State, memberId: string): Event[] {
  if (state !== 'registered') return [];
  return [
    { type: 'AccountClosed', data: { memberId } },
    { type: 'MemberDataPurged', data: { memberId } },
  ];
}

export function purgeAgain(state: State, memberId: string): Event[] {
  return state === 'closed' ? [{ type: 'MemberDataPurged', data: { memberId } }] : [];
}

type Names = Pick<Identity, 'firstName' | 'lastName' | 'fullName'>;

/** Fills in the parts from the whole, or the whole from the parts. */
export function completeNames({ firstName, lastName, fullName }: Partial<Names>): Names {
  const whole = fullName || [firstName, lastName].filter(Boolean).join(' ');
  const [first = '', ...rest] = whole.split(/\s+/);
  return {
    firstName: firstName || first,
    lastName: lastName || (fullName ? rest.join(' ') : ''),
    fullName: whole,
  };
}
