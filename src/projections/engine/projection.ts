import { type Handlers, handle, type Recorded } from '../../domain/events.ts';
import type { Queryable } from '../../platform/database.ts';
import { Rows } from './rows.ts';
import type { Table } from './table.ts';

export interface Numbered {
  /** The event's number in the log, from 1. Unlike a position it is the same in every store. */
  readonly ordinal: number;
}

export type ProjectionHandlers = Handlers<Rows, void, Numbered>;

/** A function from the log to some tables. It may not use the clock, chance or any other projection's tables. */
export interface Projection {
  readonly name: string;
  /** Raise it when the same log would give other rows. The projection is then rebuilt at the next start. */
  readonly version: number;
  readonly tables: readonly Table[];
  /** The handlers; or, if they depend on what the tables hold, a function that reads that once for a batch. */
  readonly on:
    | ProjectionHandlers
    | ((events: readonly Recorded[], tx: Queryable) => Promise<ProjectionHandlers>);
}

/** Projections that advance together, in one transaction under one checkpoint. */
export interface Track {
  readonly name: string;
  readonly projections: readonly Projection[];
}

export const CORE = 'core';

/** Applies events to the tables that the transaction's search path leads to. */
export async function project(
  tx: Queryable,
  projections: readonly Projection[],
  events: readonly Recorded[],
  eventsBefore: number,
): Promise<void> {
  const numbered = events.map((event, index) => Object.assign({ ordinal: eventsBefore + index + 1 }, event));
  const types = [...new Set(events.map(({ type }) => type))];
  const handlersOfEach = await Promise.all(
    projections.map(({ on }) => (typeof on === 'function' ? on(events, tx) : on)),
  );
  const concerned = handlersOfEach.filter((handlers) => types.some((type) => type in handlers));
  // Each one's statements are sent at once, so that Postgres works on them while the next is worked out.
  await Promise.all(
    concerned.map(async (handlers) => {
      const rows = new Rows();
      for (const event of numbered) handle(handlers, event, rows);
      await Promise.all(rows.toStatements().map((statement) => tx.query(statement)));
    }),
  );
}
