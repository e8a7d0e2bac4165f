import { z } from 'zod';
import { invalid, notFound, type Refusal } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, instant } from '../schema.ts';

export const stream = (invitationId: string): Aggregate<State, Event> => ({
  name: `invitation-${invitationId}`,
  initial: null,
  evolve,
});

const made = { invitationId: id, inviterId: id, maxUses: z.int(), expiresAt: instant };
export type Invitation = z.output<z.ZodObject<typeof made>>;

export const events = {
  InvitationMade: event({ summary: 'A member made a code with which others can sign up.', facts: made }),
  InvitationUsed: event({
    summary: 'Someone signed up with a code.',
    facts: { invitationId: id, memberId: id },
  }),
  InvitationWithdrawn: event({ summary: 'A code no longer works.', facts: { invitationId: id } }),
};
export type Event = EventOf<typeof events>;

export type State = (Invitation & { readonly uses: number }) | null;

function evolve(state: State, { type, data }: Event): State {
  if (type === 'InvitationMade') return { ...data, uses: 0 };
  return state && type === 'InvitationUsed' ? { ...state, uses: state.uses + 1 } : null;
}

export const deadCode = (): Refusal =>
  invalid('inviteCode', 'This code is wrong, has expired or has been used. Ask for a new one.');

export function make(state: State, invitation: Invitation): Event[] {
  return state ? [] : [{ type: 'InvitationMade', data: invitation }];
}

export function requireUsable(state: State, now: Date): Invitation {
  if (!state || state.uses >= state.maxUses || new Date(state.expiresAt) <= now) throw deadCode();
  return state;
}

export function use(state: State, memberId: string, now: Date): Event[] {
  return [
    { type: 'InvitationUsed', data: { invitationId: requireUsable(state, now).invitationId, memberId } },
  ];
}

export function withdraw(state: State, memberId: string): Event[] {
  if (state?.inviterId !== memberId) throw notFound('Invitation');
  return [{ type: 'InvitationWithdrawn', data: { invitationId: state.invitationId } }];
}
