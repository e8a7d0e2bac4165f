import { z } from 'zod';
import { conflict, forbidden, found } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';
import { SANCTIONS, target } from './moderation.ts';

/** A sanction has one appeal, which has its id. */
export const stream = (sanctionId: string): Aggregate<State, Event> => ({
  name: `appeal-${sanctionId}`,
  initial: null,
  evolve: (state, { type, data }) =>
    type === 'AppealFiled' ? { ownerId: data.ownerId, isOpen: true } : state && { ...state, isOpen: false },
});

export const OUTCOMES = ['Accepted', 'Rejected'] as const;
export type Outcome = (typeof OUTCOMES)[number];

const filed = { sanctionId: id, ...target, action: z.enum(SANCTIONS) };
export type Appeal = z.output<z.ZodObject<typeof filed>> & { readonly message: string };

export const events = {
  AppealFiled: event({
    summary: 'A member asked the staff to look again at a sanction.',
    facts: filed,
    personal: { fields: { message: z.string() }, key: ({ ownerId }) => memberKey(ownerId) },
  }),
  AppealDecided: event({
    summary: 'A moderator accepted or rejected an appeal.',
    facts: { sanctionId: id, ownerId: id, moderatorId: id, outcome: z.enum(OUTCOMES) },
    personal: { fields: { answer: z.string() }, key: ({ ownerId }) => memberKey(ownerId) },
  }),
};
export type Event = EventOf<typeof events>;

export type State = { readonly ownerId: string; readonly isOpen: boolean } | null;

export function file(state: State, appeal: Appeal): Event[] {
  if (state) throw conflict('You have appealed against this already.');
  return [{ type: 'AppealFiled', data: appeal }];
}

export function decide(
  state: State,
  decision: { sanctionId: string; moderatorId: string; outcome: Outcome; answer?: string },
): Event[] {
  const { ownerId, isOpen } = found(state, 'Appeal');
  if (ownerId === decision.moderatorId) throw forbidden('You cannot decide your own appeal.');
  if (!isOpen) throw conflict('This appeal has been decided already.');
  return [{ type: 'AppealDecided', data: { ...decision, ownerId } }];
}
