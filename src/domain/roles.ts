import { z } from 'zod';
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

export function mayActAs(roles: readonly Role[], needed: Role): boolean {
  return roles.includes(needed) || roles.includes('Admin');
}
