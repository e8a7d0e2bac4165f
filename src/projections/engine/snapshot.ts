import type { Recorded } from '../../domain/events.ts';
import { withoutPersonalFields } from '../../eventstore/codec.ts';
import { OperatorError } from '../../platform/errors.ts';
import { DURABLE_SCHEMA, join, type Queryable, READ_SCHEMA, sql } from '../../platform/postgres/database.ts';
import { noteOn } from './dictionary.ts';
import { findSchema, identifier, isLabel, literal, tablesIn, tablesOf } from './layout.ts';
import type { ProjectionGroup } from './projection.ts';
import { type ProgressOptions, Replay, type ReplayParts } from './replay.ts';
import { SCRATCH_PREFIX, SHADOW_SCHEMA, ShadowTables, scratchSchema } from './shadow-tables.ts';
import { dropTables } from './swap.ts';
import type { Table } from './table.ts';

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

/** Puts the dictionary in the tables' comments. The label stays, by which a later snapshot knows them. */
async function describeTables(tx: Queryable, schema: string, tables: readonly Table[]): Promise<void> {
  const labels = await tablesIn(tx, schema);
  const comments = tables.flatMap((table) => [
    sql`comment on table ${identifier(schema, table.name)} is ${literal(`${table.description} (${labels.get(table.name)})`)}`,
    ...Object.keys(table.columns).flatMap((column) => {
      const note = noteOn(table, column);
      return note ? sql`comment on column ${identifier(schema, table.name, column)} is ${literal(note)}` : [];
    }),
  ]);
  await tx.query(join(comments, ';'));
}

/** Tells of each event in turn whether it had happened. Imported ones lie anywhere in the log, and go by their own times. */
function happenedBy(at: Date): (event: Recorded) => boolean {
  let hasEnded = false;
  return ({ type, time, metadata }) => {
    // A log that was restored into a store started beforehand begins with that later start.
    const isLater = type !== 'LogStarted' && new Date(time) > at;
    if (metadata.importedAt) return !isLater;
    hasEnded ||= isLater;
    return !hasEnded;
  };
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
    const hasHappened = happenedBy(at);
    let events = 0;
    const replay = new Replay({
      ...progressOptions,
      group: 'snapshot',
      store,
      keys: withoutPersonalFields,
      async apply(batch): Promise<void> {
        const past = batch.filter(hasHappened);
        if (past.length > 0) await shadowTables.apply(tx, past, events);
        events += past.length;
      },
    });
    await replay.advanceTo(head);
    await shadowTables.finish(tx);
    await makeRoom(tx, schema, at, tables);
    await shadowTables.handOver(tx, projections, schema);
    await describeTables(tx, schema, tablesOf(projections));
    await shadowTables.drop(tx);
    return { schema, at: at.toISOString(), events, tables };
  });
}
