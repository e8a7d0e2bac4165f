import { type Queryable, sql } from '../../platform/database.ts';
import { readCheckpoint } from './checkpoints.ts';
import { compare, type TableDifference } from './compare.ts';
import { Draft, scratchSchema } from './draft.ts';
import { excludingRebuilds } from './exclusion.ts';
import type { Track } from './projection.ts';
import { freshKeys, type Oversight, Replay, type ReplayParts } from './replay.ts';
import { select } from './selection.ts';

export interface VerifyOptions extends Oversight {
  /** Projections or tracks. All, if left out. */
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

async function verifyTrack(
  { store, vault }: ReplayParts,
  tx: Queryable,
  track: Track,
  { batchSize = Number.POSITIVE_INFINITY, ...oversight }: VerifyOptions,
): Promise<Verified> {
  // The vault, the checkpoint and the live rows are all read as they were at one moment.
  await tx.query(sql`set transaction isolation level repeatable read`);
  const { position } = await readCheckpoint(tx, track.name);
  const draft = new Draft(scratchSchema());
  await draft.create(tx, [track], { isDurable: false });
  const replay = new Replay({
    ...oversight,
    track: track.name,
    store,
    keys: freshKeys(draft.outside(tx), vault),
    async apply(events, eventsBefore) {
      for (let start = 0; start < events.length; start += batchSize) {
        await draft.apply(tx, events.slice(start, start + batchSize), eventsBefore + start);
      }
    },
  });
  await replay.advanceTo(position);

  await tx.query(WHOLE_TABLE_PLANS);
  const differences: Verified['differences'] = [];
  for (const { name, tables } of track.projections) {
    for (const table of tables) {
      oversight.signal?.throwIfAborted();
      const difference = await compare(tx, table, draft.schema);
      if (difference) differences.push({ projection: name, ...difference });
    }
  }
  await draft.drop(tx);
  const projections = track.projections.map(({ name }) => name);
  return { track: track.name, projections, events: replay.reached.eventCount, differences };
}

/** Replays the log into scratch tables and compares the live ones with them. Throws `Busy` during a rebuild. */
export async function verify(
  parts: ReplayParts,
  tracks: readonly Track[],
  options: VerifyOptions = {},
): Promise<Verified[]> {
  const chosen = select(tracks, options.names);
  return excludingRebuilds(parts.db, { isShared: true, signal: options.signal }, async (signal) => {
    const verified: Verified[] = [];
    for (const track of chosen) {
      verified.push(
        await parts.db.transaction((tx) => verifyTrack(parts, tx, track, { ...options, signal })),
      );
    }
    return verified;
  });
}
