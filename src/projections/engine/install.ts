import { SECOND } from '../../platform/clock.ts';
import { type Database, READ_SCHEMA } from '../../platform/database.ts';
import type { Logger } from '../../platform/logger.ts';
import {
  CHECKPOINTS,
  claimCheckpoint,
  ensureCheckpointTable,
  findCheckpoint,
  forgetCheckpoint,
  hasCheckpointTable,
  readCheckpoints,
} from './checkpoints.ts';
import { excludingRebuilds } from './exclusion.ts';
import { labelOf, tablesIn, tablesOf, versionOfTrack } from './layout.ts';
import { CORE, type Projection, type Track } from './projection.ts';
import { dropAbandonedShadow } from './rebuild.ts';
import type { Progress, ReplayParts } from './replay.ts';
import { replaceProjections, replaceTrack } from './shadow.ts';
import { betweenReaders } from './swap.ts';

export type InstallParts = ReplayParts & { readonly logger: Logger };

const LOG_EVERY_MS = 5 * SECOND;

/** The projections that have a table missing or of another version. */
async function outdatedIn(db: Database, track: Track): Promise<Projection[]> {
  const labels = await tablesIn(db, READ_SCHEMA);
  return track.projections.filter((projection) =>
    projection.tables.some(({ name }) => labels.get(name) !== labelOf(track, projection)),
  );
}

async function isCurrent(db: Database, track: Track): Promise<boolean> {
  if (!(await hasCheckpointTable(db))) return false;
  const checkpoint = await findCheckpoint(db, track.name);
  return checkpoint?.version === versionOfTrack(track) && (await outdatedIn(db, track)).length === 0;
}

/** As a warning, so that a command that has to wait says why. */
function progressLog(logger: Logger): (progress: Progress) => void {
  let logged = performance.now();
  return ({ track, fraction, secondsLeft }) => {
    if (performance.now() - logged < LOG_EVERY_MS) return;
    logged = performance.now();
    logger.warn(`rebuilding ${track}: ${Math.floor(100 * fraction)}%, about ${secondsLeft} s left`);
  };
}

/** Rebuilds whatever of a track is missing or of another version, and no more. */
export async function installTrack(parts: InstallParts, track: Track, stopped?: AbortSignal): Promise<void> {
  const { db, logger } = parts;
  if (await isCurrent(db, track)) return;
  await excludingRebuilds(db, { waits: true, signal: stopped }, async (signal) => {
    await ensureCheckpointTable(db);
    const hasCheckpoint = (await findCheckpoint(db, track.name)) !== undefined;
    const outdated = hasCheckpoint ? await outdatedIn(db, track) : track.projections;
    if (hasCheckpoint && outdated.length === 0) return claimCheckpoint(db, track);

    logger.info({ projections: outdated.map(({ name }) => name) }, 'building read models from the log');
    const oversight = { signal, onProgress: progressLog(logger) };
    if (hasCheckpoint && track.name === CORE)
      await replaceProjections(parts, [{ track, projections: outdated }], oversight);
    else await replaceTrack(parts, track, oversight);
  });
}

async function dropRetired(db: Database, tracks: readonly Track[]): Promise<void> {
  for (const { name } of await readCheckpoints(db)) {
    if (!tracks.some((track) => track.name === name)) await forgetCheckpoint(db, name);
  }
  const wanted = tracks.flatMap(({ projections }) => tablesOf(projections)).map(({ name }) => name);
  for (const name of (await tablesIn(db, READ_SCHEMA)).keys()) {
    if (name === CHECKPOINTS || wanted.includes(name)) continue;
    await betweenReaders(db, { tables: [name] }, (_tx, dropLive) => dropLive());
  }
}

/** Makes the read models those of this release. If they are already, it waits for nothing. The core comes first. */
export async function installReadModels(parts: InstallParts, tracks: readonly Track[]): Promise<void> {
  await dropAbandonedShadow(parts.db);
  for (const track of tracks) await installTrack(parts, track);
  await dropRetired(parts.db, tracks);
}
