import { z } from 'zod';
import { type Aggregate, type EventOf, event, id, instant } from '../schema.ts';

/**
 * `Refused` is a dead address. `Deferred` is a mailbox that will be tried again; `Failed` was, too often.
 * `Held` is the mail server's own trouble, for which nobody is given up.
 */
export const OUTCOMES = ['Sent', 'Refused', 'Deferred', 'Failed', 'Held'] as const;
export type Outcome = (typeof OUTCOMES)[number];

const RETRY_AFTER_MINUTES = [1, 5, 15, 60, 240, 720];

const ids = { campaignId: id, memberId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;

/** One campaign's mail to one member. */
export const stream = ({ campaignId, memberId }: Ids): Aggregate<State, Event> => ({
  name: `campaignMail-${campaignId}_${memberId}`,
  initial: { attempts: 0, isSettled: false, hasUnsubscribed: false },
  evolve,
});

export const events = {
  CampaignMailAttempted: event({
    summary: "A campaign's mail to one member was offered to the mail server.",
    facts: { ...ids, outcome: z.enum(OUTCOMES), retryAt: instant.optional() },
  }),
  CampaignUnsubscribed: event({
    summary: "A member used the unsubscribe address in a campaign's mail.",
    facts: ids,
  }),
};
export type Event = EventOf<typeof events>;

export interface State {
  readonly attempts: number;
  readonly isSettled: boolean;
  readonly hasUnsubscribed: boolean;
}

function evolve(state: State, { type, data }: Event): State {
  if (type === 'CampaignUnsubscribed') return { ...state, hasUnsubscribed: true };
  if (data.outcome === 'Held') return state;
  return { ...state, attempts: state.attempts + 1, isSettled: data.outcome !== 'Deferred' };
}

export function record(state: State, ids: Ids, outcome: Exclude<Outcome, 'Failed'>, now: Date): Event[] {
  if (state.isSettled) return [];
  const type = 'CampaignMailAttempted';
  if (outcome === 'Held') return [{ type, data: { ...ids, outcome, retryAt: now.toISOString() } }];
  if (outcome !== 'Deferred') return [{ type, data: { ...ids, outcome } }];
  const minutes = RETRY_AFTER_MINUTES[state.attempts];
  if (minutes === undefined) return [{ type, data: { ...ids, outcome: 'Failed' } }];
  return [
    { type, data: { ...ids, outcome, retryAt: new Date(now.getTime() + minutes * 60_000).toISOString() } },
  ];
}

export function unsubscribe(state: State, ids: Ids): Event[] {
  return state.hasUnsubscribed ? [] : [{ type: 'CampaignUnsubscribed', data: ids }];
}
