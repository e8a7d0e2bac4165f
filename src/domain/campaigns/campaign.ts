import { z } from 'zod';
import { conflict, notFound } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, instant, memberKey, notPersonal } from '../schema.ts';

export const STATUSES = ['Draft', 'Scheduled', 'Sending', 'Paused', 'Sent', 'Cancelled'] as const;
export type Status = (typeof STATUSES)[number];

const PAUSE_MINUTES = [1, 5, 15];
const LONGEST_PAUSE_MINUTES = 60;

export const stream = (campaignId: string): Aggregate<State, Event> => ({
  name: `campaign-${campaignId}`,
  initial: null,
  evolve,
});

/** Narrows the members who may be mailed at all. */
export const audience = z
  .object({ joinedAfter: instant, joinedBefore: instant, activeSince: instant, inactiveSince: instant })
  .partial();
export type Audience = z.output<typeof audience>;

export interface NewCampaign {
  readonly name: string;
  readonly subject: string;
  readonly body: string;
  readonly audience: Audience;
}

const ids = { campaignId: id };

// The site speaks, not the admin: the key is the campaign's own, and outlives their account.
const text = {
  fields: { name: z.string(), subject: z.string(), body: z.string() },
  key: ({ campaignId }: { campaignId: string }) => memberKey(campaignId),
};

export const events = {
  CampaignDrafted: event({
    summary: 'An admin drafted an email campaign.',
    facts: { ...ids, adminId: id, audience },
    personal: text,
  }),
  CampaignEdited: event({
    summary: 'A draft campaign was rewritten.',
    facts: { ...ids, audience },
    personal: text,
  }),
  CampaignScheduled: event({
    summary: 'A campaign was set to go out at `sendAt`. Only its latest `run` sends.',
    facts: { ...ids, run: z.int(), sendAt: instant },
  }),
  CampaignUnscheduled: event({ summary: 'A scheduled campaign became a draft again.', facts: ids }),
  CampaignStarted: event({
    summary: 'A campaign began to go out.',
    facts: { ...ids, audienceSize: z.int() },
  }),
  CampaignPaused: event({
    summary: "The mail server would take none of a campaign's mail. It is tried again at `resumesAt`.",
    facts: { ...ids, reason: notPersonal, resumesAt: instant },
  }),
  CampaignResumed: event({
    summary: 'A new run began of a campaign that was paused or going out.',
    facts: { ...ids, run: z.int() },
  }),
  CampaignFinished: event({ summary: 'A campaign had nobody left to mail.', facts: ids }),
  CampaignCancelled: event({ summary: 'A campaign was stopped for good.', facts: ids }),
  CampaignDeleted: event({
    summary: 'A campaign was deleted.',
    facts: ids,
    erases: ({ campaignId }) => [campaignId],
  }),
};
export type Event = EventOf<typeof events>;

interface Campaign {
  readonly campaignId: string;
  readonly status: Status | 'Deleted';
  readonly run: number;
  readonly pauses: number;
}
export type State = Campaign | null;

const STATUS_AFTER: Record<Event['type'], Campaign['status']> = {
  CampaignDrafted: 'Draft',
  CampaignEdited: 'Draft',
  CampaignScheduled: 'Scheduled',
  CampaignUnscheduled: 'Draft',
  CampaignStarted: 'Sending',
  CampaignPaused: 'Paused',
  CampaignResumed: 'Sending',
  CampaignFinished: 'Sent',
  CampaignCancelled: 'Cancelled',
  CampaignDeleted: 'Deleted',
};

function evolve(state: State, { type, data }: Event): State {
  const run = 'run' in data ? data.run : (state?.run ?? 0);
  const pauses = (state?.pauses ?? 0) + (type === 'CampaignPaused' ? 1 : 0);
  return { campaignId: data.campaignId, status: STATUS_AFTER[type], run, pauses };
}

function being(state: State, allowed: readonly Status[], done: string): Campaign {
  if (!state || state.status === 'Deleted') throw notFound('Campaign');
  if (!allowed.includes(state.status)) {
    throw conflict(`A campaign whose status is ${state.status} cannot be ${done}.`);
  }
  return state;
}

export function draft(state: State, campaignId: string, adminId: string, content: NewCampaign): Event[] {
  return state ? [] : [{ type: 'CampaignDrafted', data: { campaignId, adminId, ...content } }];
}

export function edit(state: State, content: NewCampaign): Event[] {
  const { campaignId } = being(state, ['Draft'], 'edited');
  return [{ type: 'CampaignEdited', data: { campaignId, ...content } }];
}

export function schedule(state: State, sendAt: Date): Event[] {
  const { campaignId, run } = being(state, ['Draft', 'Scheduled'], 'sent');
  return [{ type: 'CampaignScheduled', data: { campaignId, run: run + 1, sendAt: sendAt.toISOString() } }];
}

export function unschedule(state: State): Event[] {
  const { campaignId } = being(state, ['Scheduled'], 'unscheduled');
  return [{ type: 'CampaignUnscheduled', data: { campaignId } }];
}

export function start(state: State, run: number, audienceSize: number): Event[] {
  if (state?.status !== 'Scheduled' || state.run !== run) return [];
  return [{ type: 'CampaignStarted', data: { campaignId: state.campaignId, audienceSize } }];
}

export function sendNow(state: State, now: Date, audienceSize: number): Event[] {
  const { campaignId } = being(state, ['Draft', 'Scheduled'], 'sent');
  return [...schedule(state, now), { type: 'CampaignStarted', data: { campaignId, audienceSize } }];
}

export function pause(state: State, run: number, reason: string, now: Date): Event[] {
  if (state?.status !== 'Sending' || state.run !== run) return [];
  const minutes = PAUSE_MINUTES[state.pauses] ?? LONGEST_PAUSE_MINUTES;
  const resumesAt = new Date(now.getTime() + minutes * 60_000).toISOString();
  return [{ type: 'CampaignPaused', data: { campaignId: state.campaignId, reason, resumesAt } }];
}

export function resume(state: State): Event[] {
  const { campaignId, run } = being(state, ['Sending', 'Paused'], 'resumed');
  return [{ type: 'CampaignResumed', data: { campaignId, run: run + 1 } }];
}

export function finish(state: State): Event[] {
  return state?.status === 'Sending'
    ? [{ type: 'CampaignFinished', data: { campaignId: state.campaignId } }]
    : [];
}

export function cancel(state: State): Event[] {
  const { campaignId } = being(state, ['Draft', 'Scheduled', 'Sending', 'Paused'], 'cancelled');
  return [{ type: 'CampaignCancelled', data: { campaignId } }];
}

export function remove(state: State): Event[] {
  const { campaignId } = being(state, ['Draft', 'Sent', 'Cancelled'], 'deleted');
  return [{ type: 'CampaignDeleted', data: { campaignId } }];
}
