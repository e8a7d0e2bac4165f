import { type Queryable, sql } from '../../platform/postgres/database.ts';
import { readCheckpoint } from './checkpoints.ts';
import { compare, type TableDifference } from './compare.ts';
import { excludingRebuilds } from './exclusion.ts';
import type { ProjectionGroup } from './projection.ts';
import { freshKeys, type ProgressOptions, Replay, type ReplayParts } from './replay.ts';
import { select } from './selection.ts';
import { ShadowTables, scratchSchema } from './shadow-tables.ts';

export interface VerifyOptions extends ProgressOptions {
  /** Projections or groups. All, if left out. */
  readonly names?: readonly string[];
  /** The most events to apply at once. It must make no difference. */
  readonly batchSize?: number;
}

export interface Verified {
  readonly track: string;
  readonly projections: string[];
  readonly events: number;
  readonly differences: (TableDifference & { readonly projection: string })[];
}

const WHOLE_TABLE_PLANS = sql`
  set local enable_seqscan = on; set local enable_hashjoin = on; set local enable_mergejoin = on`;

async function verifyGroup(
  { store, vault }: ReplayParts,
  tx: Queryable,
  group: ProjectionGroup,
  { batchSize = Number.POSITIVE_INFINITY, ...progressOptions }: VerifyOptions,
): Promise<Verified> {
  // The vault, the checkpoint and the live rows are all read as they were at one moment.
  await tx.query(sql`set transaction isolation level repeatable read`);
  const { position } = await readCheckpoint(tx, group.name);
  const shadowTables = new ShadowTables(scratchSchema());
  await shadowTables.create(tx, [group], { isDurable: false });
  const replay = new Replay({
    ...progressOptions,
    group: group.name,
    store,
    keys: freshKeys(shadowTables.outside(tx), vault),
    async apply(events, eventsBefore) {
      for (let start = 0; start < events.length; start += batchSize) {
        await shadowTables.apply(tx, events.slice(start, start + batchSize), eventsBefore + start);
      }
    },
  });
  await replay.advanceTo(position);

  await tx.query(WHOLE_TABLE_PLANS);
  const differences: Verified['differences'] = [];
  for (const { name, tables } of group.projections) {
    for (const table of tables) {
      progressOptions.signal?.throwIfAborted();
      const difference = await compare(tx, table, shadowTables.schema);
      if (difference) differences.push({ projection: name, ...difference });
    }
  }
  await shadowTables.drop(tx);
  const projections = group.projections.map(({ name }) => name);
  return { track: group.name, projections, events: replay.reached.eventCount, differences };
}

/** Replays the log into scratch tables and compares the live ones with them. Throws `Busy` during a rebuild. */
export async function verify(
  parts: ReplayParts,
  groups: readonly ProjectionGroup[],
  options: VerifyOptions = {},
): Promise<Verified[]> {
  const chosen = select(groups, options.names);
  return excludingRebuilds(parts.db, { isShared: true, signal: options.signal }, async (signal) => {
    const verified: Verified[] = [];
    for (const group of chosen) {
      verified.push(
        await parts.db.transaction((tx) => verifyGroup(parts, tx, group, { ...options, signal })),
      );
    }
    return verified;
  });
}
