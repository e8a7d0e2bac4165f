import { SECOND } from '../../platform/clock.ts';
import type { Logger } from '../../platform/logger.ts';
import { type Database, READ_SCHEMA } from '../../platform/postgres/database.ts';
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
import { labelOf, tablesIn, tablesOf, versionOfGroup } from './layout.ts';
import { CORE, type Projection, type ProjectionGroup } from './projection.ts';
import { dropAbandonedShadow } from './rebuild.ts';
import type { Progress, ReplayParts } from './replay.ts';
import { replaceGroup, replaceProjections } from './shadow.ts';
import { betweenReaders } from './swap.ts';

export type InstallParts = ReplayParts & { readonly logger: Logger };

const LOG_EVERY_MS = 5 * SECOND;

/** The projections that have a table missing or of another version. */
async function outdatedIn(db: Database, group: ProjectionGroup): Promise<Projection[]> {
  const labels = await tablesIn(db, READ_SCHEMA);
  return group.projections.filter((projection) =>
    projection.tables.some(({ name }) => labels.get(name) !== labelOf(group, projection)),
  );
}

async function isCurrent(db: Database, group: ProjectionGroup): Promise<boolean> {
  if (!(await hasCheckpointTable(db))) return false;
  const checkpoint = await findCheckpoint(db, group.name);
  return checkpoint?.version === versionOfGroup(group) && (await outdatedIn(db, group)).length === 0;
}

/** As a warning, so that a command that has to wait says why. */
function progressLog(logger: Logger): (progress: Progress) => void {
  let logged = performance.now();
  return ({ group, fraction, secondsLeft }) => {
    if (performance.now() - logged < LOG_EVERY_MS) return;
    logged = performance.now();
    logger.warn(`rebuilding ${group}: ${Math.floor(100 * fraction)}%, about ${secondsLeft} s left`);
  };
}

/** Rebuilds whatever of a group is missing or of another version, and no more. */
export async function installGroup(
  parts: InstallParts,
  group: ProjectionGroup,
  stopped?: AbortSignal,
): Promise<void> {
  const { db, logger } = parts;
  if (await isCurrent(db, group)) return;
  await excludingRebuilds(db, { waits: true, signal: stopped }, async (signal) => {
    await ensureCheckpointTable(db);
    const hasCheckpoint = (await findCheckpoint(db, group.name)) !== undefined;
    const outdated = hasCheckpoint ? await outdatedIn(db, group) : group.projections;
    if (hasCheckpoint && outdated.length === 0) return claimCheckpoint(db, group);

    logger.info({ projections: outdated.map(({ name }) => name) }, 'building read models from the log');
    const progressOptions = { signal, onProgress: progressLog(logger) };
    if (hasCheckpoint && group.name === CORE)
      await replaceProjections(parts, [{ group, projections: outdated }], progressOptions);
    else await replaceGroup(parts, group, progressOptions);
  });
}

async function dropRetired(db: Database, groups: readonly ProjectionGroup[]): Promise<void> {
  for (const { name } of await readCheckpoints(db)) {
    if (!groups.some((group) => group.name === name)) await forgetCheckpoint(db, name);
  }
  const wanted = groups.flatMap(({ projections }) => tablesOf(projections)).map(({ name }) => name);
  for (const name of (await tablesIn(db, READ_SCHEMA)).keys()) {
    if (name === CHECKPOINTS || wanted.includes(name)) continue;
    await betweenReaders(db, { tables: [name] }, (_tx, dropLive) => dropLive());
  }
}

/** Makes the read models those of this release. If they are already, it waits for nothing. The core comes first. */
export async function installReadModels(
  parts: InstallParts,
  groups: readonly ProjectionGroup[],
): Promise<void> {
  await dropAbandonedShadow(parts.db);
  for (const group of groups) await installGroup(parts, group);
  await dropRetired(parts.db, groups);
}
