import { withoutPersonalFields } from '../../eventstore/codec.ts';
import { OperatorError } from '../../platform/errors.ts';
import { DURABLE_SCHEMA, type Queryable, READ_SCHEMA, sql } from '../../platform/postgres/database.ts';
import { findSchema, identifier, isLabel, literal, tablesIn, tablesOf } from './layout.ts';
import type { ProjectionGroup } from './projection.ts';
import { type ProgressOptions, Replay, type ReplayParts } from './replay.ts';
import { SCRATCH_PREFIX, SHADOW_SCHEMA, ShadowTables, scratchSchema } from './shadow-tables.ts';
import { dropTables } from './swap.ts';

const MARK = 'Kith snapshot';
const LONGEST_NAME_BYTES = 63;
const RESERVED = [
  DURABLE_SCHEMA,
  READ_SCHEMA,
  SHADOW_SCHEMA,
  'graphile_worker',
  'public',
  'information_schema',
];
const RESERVED_PREFIXES = [SCRATCH_PREFIX, 'pg_'];

export interface SnapshotOptions extends ProgressOptions {
  readonly at: Date;
  readonly schema: string;
}

export interface Snapshot {
  readonly schema: string;
  readonly at: string;
  readonly events: number;
  readonly tables: string[];
}

async function requireUsable(db: Queryable, schema: string): Promise<void> {
  if (schema.trim() === '' || /\p{Cc}/u.test(schema) || Buffer.byteLength(schema) > LONGEST_NAME_BYTES) {
    throw new OperatorError(`A schema's name must be 1 to ${LONGEST_NAME_BYTES} bytes of printable text.`);
  }
  const folded = schema.toLowerCase();
  if (RESERVED.includes(folded) || RESERVED_PREFIXES.some((prefix) => folded.startsWith(prefix))) {
    throw new OperatorError(`The schema name "${schema}" is reserved. Choose another.`);
  }
  const existing = await findSchema(db, schema);
  if (existing && !existing.comment?.startsWith(MARK)) {
    throw new OperatorError(`The schema "${schema}" exists and is not a snapshot. Choose another name.`);
  }
}

/** Takes out the tables of an earlier snapshot, and keeps what its owner has put beside them. */
async function makeRoom(tx: Queryable, schema: string, at: Date, needed: readonly string[]): Promise<void> {
  await requireUsable(tx, schema);
  const tables = [...(await tablesIn(tx, schema))];
  const inTheWay = tables.find(([name, comment]) => needed.includes(name) && !isLabel(comment));
  if (inTheWay)
    throw new OperatorError(`The table "${inTheWay[0]}" in "${schema}" is not part of a snapshot.`);
  const earlier = tables.filter(([, comment]) => isLabel(comment)).map(([name]) => name);
  await dropTables(tx, schema, earlier);
  await tx.query(sql`
    create schema if not exists ${identifier(schema)};
    comment on schema ${identifier(schema)} is ${literal(`${MARK} at ${at.toISOString()}`)}`);
}

/** Every read model as it stood at a moment, without personal fields. It appears whole or not at all. */
export async function snapshot(
  { db, store }: ReplayParts,
  groups: readonly ProjectionGroup[],
  { at, schema, ...progressOptions }: SnapshotOptions,
): Promise<Snapshot> {
  await requireUsable(db, schema);
  const projections = groups.flatMap((group) => group.projections);
  const tables = tablesOf(projections).map(({ name }) => name);
  const head = await store.head();

  return db.transaction(async (tx) => {
    const shadowTables = new ShadowTables(scratchSchema());
    await shadowTables.create(tx, groups);
    const replay = new Replay({
      ...progressOptions,
      group: 'snapshot',
      store,
      keys: withoutPersonalFields,
      apply: (events, eventsBefore) => shadowTables.apply(tx, events, eventsBefore),
      // A log that was restored into a store started beforehand begins with that later start.
      endsAt: ({ type, metadata }) => type !== 'LogStarted' && new Date(String(metadata.time)) > at,
    });
    await replay.advanceTo(head);
    await shadowTables.finish(tx);
    await makeRoom(tx, schema, at, tables);
    await shadowTables.handOver(tx, projections, schema);
    await shadowTables.drop(tx);
    return { schema, at: at.toISOString(), events: replay.reached.eventCount, tables };
  });
}
