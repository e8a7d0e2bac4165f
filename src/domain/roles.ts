import { z } from 'zod';
import { conflict } from './refusal.ts';
import { type Aggregate, type EventOf, event, id } from './schema.ts';

/** Every member is a `User`. The others are granted. */
export const ROLES = ['User', 'Moderator', 'Admin'] as const;
export type Role = (typeof ROLES)[number];
export const STAFF_ROLES = ['Moderator', 'Admin'] as const;
export type StaffRole = (typeof STAFF_ROLES)[number];

export const stream = (): Aggregate<State, Event> => ({ name: 'roles', initial: [], evolve });

const grantFacts = { memberId: id, role: z.enum(STAFF_ROLES) };
export type Grant = z.output<z.ZodObject<typeof grantFacts>>;

export const events = {
  RoleGranted: event({ summary: 'A member was given a role.', facts: grantFacts }),
  RoleRevoked: event({ summary: 'A role was taken from a member.', facts: grantFacts }),
};
export type Event = EventOf<typeof events>;

export type State = readonly Grant[];

const same = (a: Grant, b: Grant): boolean => a.memberId === b.memberId && a.role === b.role;

function evolve(grants: State, { type, data }: Event): State {
  return type === 'RoleGranted' ? [...grants, data] : grants.filter((held) => !same(held, data));
}

export function grant(grants: State, wanted: Grant): Event[] {
  return grants.some((held) => same(held, wanted)) ? [] : [{ type: 'RoleGranted', data: wanted }];
}

export function revoke(grants: State, unwanted: Grant): Event[] {
  return grants.some((held) => same(held, unwanted)) ? [{ type: 'RoleRevoked', data: unwanted }] : [];
}

/** For what a member does through the API. The command line can always appoint another admin, so it need not ask. */
export function requireAnotherAdmin(grants: State, memberId: string): void {
  const admins = grants.filter(({ role }) => role === 'Admin');
  if (admins.length === 1 && admins[0]?.memberId === memberId)
    throw conflict('This is the last admin. Appoint another first.');
}

export function revokeAll(grants: State, memberId: string): Event[] {
  requireAnotherAdmin(grants, memberId);
  return grants
    .filter((held) => held.memberId === memberId)
    .map((held) => ({ type: 'RoleRevoked', data: held }));
}

export function mayActAs(roles: readonly Role[], needed: Role): boolean {
  return roles.includes(needed) || roles.includes('Admin');
}
