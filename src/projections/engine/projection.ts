import { handle, type Recorded } from '../../domain/events.ts';
import type { Queryable, Sql } from '../../platform/postgres/database.ts';
import { dutiesOf } from './duties.ts';
import { type Numbered, type ProjectionHandlers, Rows } from './rows.ts';
import type { Table } from './table.ts';

export type { Numbered, ProjectionHandlers };

/** A function from the log to some tables. It may not use the clock, chance or any other projection's tables. */
export interface Projection {
  readonly name: string;
  /** Raise it when the same log would give other rows. The projection is then rebuilt at the next start. */
  readonly version: number;
  readonly tables: readonly Table[];
  /** The handlers; or, if they depend on what the tables hold, a function that reads that once for a batch. */
  readonly on:
    | readonly ProjectionHandlers[]
    | ((events: readonly Recorded[], tx: Queryable) => Promise<ProjectionHandlers[]>);
}

/** Projections that advance together, in one transaction under one checkpoint. */
export interface ProjectionGroup {
  readonly name: string;
  readonly projections: readonly Projection[];
}

export const CORE = 'core';

export function numbered(events: readonly Recorded[], eventsBefore: number): (Recorded & Numbered)[] {
  return events.map((event, index) => Object.assign({ ordinal: eventsBefore + index + 1 }, event));
}

/** The statements that apply events to the tables, as those now stand. */
export async function changesFor(
  tx: Queryable,
  projections: readonly Projection[],
  events: readonly (Recorded & Numbered)[],
): Promise<Sql[]> {
  const types = [...new Set(events.map(({ type }) => type))];
  const handlersOfEach = await Promise.all(
    projections.map(async ({ on, tables }) => [
      ...(typeof on === 'function' ? await on(events, tx) : on),
      ...tables.flatMap(dutiesOf),
    ]),
  );
  const concerned = handlersOfEach
    .map((sets) => sets.filter((handlers) => types.some((type) => type in handlers)))
    .filter((sets) => sets.length > 0);
  return concerned.flatMap((handlers) => {
    const rows = new Rows();
    for (const event of events) handle(handlers, event, rows);
    return rows.toStatements();
  });
}

/** Applies events to the tables that the transaction's search path leads to. */
export async function project(
  tx: Queryable,
  projections: readonly Projection[],
  events: readonly Recorded[],
  eventsBefore: number,
): Promise<void> {
  const inOrder = numbered(events, eventsBefore);
  // One by one, so that Postgres works on each one's statements while the next one's are worked out.
  await Promise.all(
    projections.map(async (projection) => {
      const changes = await changesFor(tx, [projection], inOrder);
      await Promise.all(changes.map((statement) => tx.query(statement)));
    }),
  );
}
