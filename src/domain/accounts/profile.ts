import { z } from 'zod';
import { writing } from '../moderation/targets.ts';
import { conflict, invalid, notFound } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';
import * as Member from './member.ts';

/** The member's own stream, read for more than their standing: a closing and a change cannot cross. */
export const stream = (memberId: string): Aggregate<State, Event> => ({
  name: Member.stream(memberId).name,
  initial: {
    standing: 'unknown',
    profile: {},
    emails: [],
    usernames: [],
    isEmailVerified: false,
    usernameEpoch: 0,
  },
  evolve,
});

const profile = z
  .object({
    username: z.string(),
    firstName: z.string(),
    lastName: z.string(),
    fullName: z.string(),
    bio: z.string().nullable(),
    location: z.string().nullable(),
    work: z.string().nullable(),
    education: z.string().nullable(),
    website: z.string().nullable(),
    dateOfBirth: z.iso.date().nullable(),
  })
  .partial();
/** Null clears a field. */
export type Changes = z.output<typeof profile>;

const cause = z.enum(['admin', 'confirmation', 'undo']);
export type Cause = z.output<typeof cause>;

export const events = {
  ProfileChanged: event({
    summary: 'A member changed their names, or what they say about themselves.',
    facts: { memberId: id },
    personal: { fields: { changes: profile }, key: ({ memberId }) => memberKey(memberId) },
    forOthers: ({ memberId, changes = {} }) => writing('Member', memberId, memberId, changes),
  }),
  UsernameAbandoned: event({
    summary:
      'A change of username never finished, so the name that the member held and did not use was freed.',
    facts: { memberId: id },
  }),
  EmailChangeRequested: event({
    summary: 'A member asked for another email. Nothing changes until that address confirms.',
    facts: { memberId: id },
    personal: { fields: { newEmail: z.string() }, key: ({ memberId }) => memberKey(memberId) },
  }),
  EmailChanged: event({
    summary:
      'A member has another email, not yet verified: given by an admin, confirmed by them, or restored by an undo.',
    facts: { memberId: id, cause },
    upcasts: [(data) => ({ ...data, cause: 'admin' })],
    personal: { fields: { email: z.string() }, key: ({ memberId }) => memberKey(memberId) },
  }),
  EmailVerified: event({ summary: 'A member showed that their email is theirs.', facts: { memberId: id } }),
};
export type Event = Member.Event | EventOf<typeof events>;

export interface State {
  readonly standing: Member.State;
  readonly profile: Changes;
  /** These two hold all that they have had, the present one last. */
  readonly emails: readonly string[];
  readonly usernames: readonly string[];
  readonly isEmailVerified: boolean;
  /** Asked for, and yet to confirm. */
  readonly newEmail?: string;
  /** Rises whenever a username of theirs may be let go, which voids every change of username under way. */
  readonly usernameEpoch: number;
}

function evolve(state: State, event: Event): State {
  switch (event.type) {
    case 'MemberRegistered':
      return {
        ...state,
        standing: 'registered',
        profile: event.data,
        emails: [event.data.email ?? ''],
        usernames: [event.data.username ?? ''],
      };
    case 'EmailChangeRequested':
      return { ...state, newEmail: event.data.newEmail };
    case 'EmailChanged':
      return {
        ...state,
        emails: [...state.emails, event.data.email ?? ''],
        isEmailVerified: false,
        newEmail: undefined,
      };
    case 'ProfileChanged': {
      const { changes } = event.data;
      const usernameEpoch = state.usernameEpoch + (changes?.username ? 1 : 0);
      const usernames = state.usernames.concat(changes?.username ?? []);
      return { ...state, profile: { ...state.profile, ...changes }, usernames, usernameEpoch };
    }
    case 'UsernameAbandoned':
      return { ...state, usernameEpoch: state.usernameEpoch + 1 };
    case 'EmailVerified':
      return { ...state, isEmailVerified: true };
    default:
      return { ...state, standing: Member.evolve(state.standing, event) };
  }
}

function requireRegistered({ standing }: State): void {
  if (standing !== 'registered') throw notFound('Member');
}

export function goesBy({ profile }: State, username: string): boolean {
  return profile.username?.toLowerCase() === username.toLowerCase();
}

function differences(current: Changes, wanted: Changes): Changes {
  const differing = Object.entries(wanted).filter(
    ([name, value]) => value !== undefined && value !== (current[name as keyof Changes] ?? null),
  );
  return Object.fromEntries(differing);
}

/** A new whole name brings new parts, and new parts a new whole, unless those are given too. */
function withNamesInStep(current: Changes, wanted: Changes): Changes {
  const changed = differences(current, wanted);
  if (changed.fullName !== undefined) {
    const parts = Member.completeNames({ fullName: changed.fullName });
    const { firstName = parts.firstName, lastName = parts.lastName } = wanted;
    return { ...wanted, firstName, lastName };
  }
  if (changed.firstName === undefined && changed.lastName === undefined) return wanted;
  const { firstName, lastName } = { ...current, ...changed };
  return { ...wanted, fullName: wanted.fullName ?? Member.completeNames({ firstName, lastName }).fullName };
}

export function changesFor({ profile }: State, wanted: Changes): Changes {
  return differences(profile, withNamesInStep(profile, wanted));
}

/** `claimedInEpoch` is the epoch as it was before a wanted username was claimed. */
export function change(state: State, memberId: string, wanted: Changes, claimedInEpoch?: number): Event[] {
  requireRegistered(state);
  const changes = changesFor(state, wanted);
  if (changes.username && claimedInEpoch !== state.usernameEpoch) {
    throw conflict('Another change of username got in the way. Please try again.');
  }
  return Object.keys(changes).length === 0 ? [] : [{ type: 'ProfileChanged', data: { memberId, changes } }];
}

export function abandonUsername(state: State, memberId: string, username: string): Event[] {
  if (state.standing !== 'registered' || goesBy(state, username)) return [];
  return [{ type: 'UsernameAbandoned', data: { memberId } }];
}

export function requestEmailChange(state: State, memberId: string, newEmail: string): Event[] {
  requireRegistered(state);
  if (state.emails.at(-1) === newEmail) throw invalid('newEmail', 'This is your email already.');
  return state.newEmail === newEmail ? [] : [{ type: 'EmailChangeRequested', data: { memberId, newEmail } }];
}

/** Unless an admin gives the address, a link that was mailed to it has just been followed. */
export function changeEmail(state: State, memberId: string, email: string, cause: Cause = 'admin'): Event[] {
  requireRegistered(state);
  if (state.emails.at(-1) === email) return [];
  const changed: Event = { type: 'EmailChanged', data: { memberId, email, cause } };
  return cause === 'admin' ? [changed] : [changed, { type: 'EmailVerified', data: { memberId } }];
}

export function verifyEmail(state: State, memberId: string): Event[] {
  requireRegistered(state);
  return state.isEmailVerified ? [] : [{ type: 'EmailVerified', data: { memberId } }];
}
