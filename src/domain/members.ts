import { z } from 'zod';
import { conflict } from './refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey } from './schema.ts';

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
  }),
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

export type State = 'unknown' | 'registered' | 'abandoned';

function evolve(_state: State, { type }: Event): State {
  return type === 'RegistrationAbandoned' ? 'abandoned' : 'registered';
}

export function register(state: State, memberId: string, identity: Identity): Event[] {
  if (state === 'abandoned') throw conflict('This sign-up took too long. Please try again.');
  return state === 'unknown' ? [{ type: 'MemberRegistered', data: { memberId, ...identity } }] : [];
}

export function abandon(state: State, memberId: string): Event[] {
  return state === 'unknown' ? [{ type: 'RegistrationAbandoned', data: { memberId } }] : [];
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
