import { z } from 'zod';
import { conflict } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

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

/** An admin who is suspended does not count as one who remains. */
function requireAnotherAdmin(grants: State, memberId: string, suspendedIds: readonly string[]): void {
  const able = grants.filter((held) => held.role === 'Admin' && !suspendedIds.includes(held.memberId));
  if (able.length === 1 && able[0]?.memberId === memberId)
    throw conflict('This is the last admin. Appoint another first.');
}

/** As `revoke`, but never the last admin. */
export function dismiss(grants: State, unwanted: Grant, suspendedIds: readonly string[]): Event[] {
  if (unwanted.role === 'Admin') requireAnotherAdmin(grants, unwanted.memberId, suspendedIds);
  return revoke(grants, unwanted);
}

export function resign(grants: State, memberId: string, suspendedIds: readonly string[]): Event[] {
  return grants
    .filter((held) => held.memberId === memberId)
    .flatMap((held) => dismiss(grants, held, suspendedIds));
}

export function mayActAs(roles: readonly Role[], needed: Role): boolean {
  return roles.includes(needed) || roles.includes('Admin');
}
