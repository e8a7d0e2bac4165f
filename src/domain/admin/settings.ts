import { z } from 'zod';
import { invalid } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, notPersonal } from '../schema.ts';

export const stream = (): Aggregate<State, Event> => ({
  name: 'application-settings',
  initial: { revision: 0, chosen: {} },
  evolve,
});

export const value = z.union([notPersonal, z.number(), z.boolean(), z.array(notPersonal)]);
export type Value = z.output<typeof value>;
export type Values = Readonly<Partial<Record<string, Value>>>;

/** A side that is absent stands for the environment's value. */
const change = z.object({ name: notPersonal, from: value.optional(), to: value.optional() });
export type Change = z.output<typeof change>;

export const events = {
  ApplicationSettingsChanged: event({
    summary: "An admin changed settings. Where `from` or `to` is absent, it is the environment's value.",
    // The values are the site's, and must outlast the admin's account.
    facts: { adminId: id, changes: z.array(change) },
  }),
};
export type Event = EventOf<typeof events>;

export interface State {
  readonly revision: number;
  readonly chosen: Values;
}

function applied(chosen: Values, changes: readonly Change[]): Values {
  const all = { ...chosen, ...Object.fromEntries(changes.map(({ name, to }) => [name, to])) };
  return Object.fromEntries(Object.entries(all).filter(([, each]) => each !== undefined));
}

function evolve({ revision, chosen }: State, { data }: Event): State {
  return { revision: revision + 1, chosen: applied(chosen, data.changes) };
}

const THRESHOLDS = ['screeningLowThreshold', 'screeningMediumThreshold', 'screeningHighThreshold'];

function requireRisingThresholds(inForce: Values, changes: readonly Change[]): void {
  const changed = changes.find(({ name }) => THRESHOLDS.includes(name));
  const [low = 0, medium = 0, high = 0] = THRESHOLDS.map((name) => Number(inForce[name]));
  if (changed && !(low <= medium && medium <= high)) {
    throw invalid(changed.name, `From low to high the thresholds cannot fall: ${low}, ${medium}, ${high}.`);
  }
}

/** A name that is wanted as `undefined` goes back to the environment's value. */
export function choose({ chosen }: State, adminId: string, wanted: Values, environment: Values): Event[] {
  const changes = Object.entries(wanted)
    .map(([name, to]) => ({ name, from: chosen[name], to }))
    .filter(({ from, to }) => JSON.stringify(from) !== JSON.stringify(to));
  requireRisingThresholds({ ...environment, ...applied(chosen, changes) }, changes);
  return changes.length === 0 ? [] : [{ type: 'ApplicationSettingsChanged', data: { adminId, changes } }];
}
