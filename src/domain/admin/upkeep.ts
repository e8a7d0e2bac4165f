import { z } from 'zod';
import { type Aggregate, type EventOf, event, id, instant, notPersonal } from '../schema.ts';

/** Long work on the data as a whole. */
export const KINDS = ['backup', 'rebuild', 'verify'] as const;
export type Kind = (typeof KINDS)[number];

export const stream = (kind: Kind): Aggregate<Finished | null, Event> => ({
  name: `upkeep-${kind}`,
  initial: null,
  evolve: (_state, { data }) => data,
  lastEventSuffices: true,
});

export const difference = z.object({
  projection: notPersonal,
  table: notPersonal,
  missing: z.int(),
  unexpected: z.int(),
  changed: z.int(),
});

const request = {
  runId: id,
  adminId: id.optional(),
  requestedAt: instant,
  projections: z.array(notPersonal).optional(),
};
export type Request = z.output<z.ZodObject<typeof request>>;

const findings = {
  failure: notPersonal.optional(),
  file: notPersonal.optional(),
  differences: z.array(difference).optional(),
};
export type Findings = z.output<z.ZodObject<typeof findings>>;

export const events = {
  UpkeepFinished: event({
    summary: 'A backup, rebuild or verification that an admin or the schedule asked for came to an end.',
    facts: { kind: z.enum(KINDS), ...request, finishedAt: instant, ...findings },
  }),
};
export type Event = EventOf<typeof events>;
export type Finished = Event['data'];
