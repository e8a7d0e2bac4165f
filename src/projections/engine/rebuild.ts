import { SECOND } from '../../platform/clock.ts';
import type { Database } from '../../platform/postgres/database.ts';
import { Busy, excludingRebuilds } from './exclusion.ts';
import { findSchema } from './layout.ts';
import type { ProjectionGroup } from './projection.ts';
import type { ProgressOptions, ReplayParts } from './replay.ts';
import { select } from './selection.ts';
import { replaceProjections } from './shadow.ts';
import { SHADOW_SCHEMA, ShadowTables } from './shadow-tables.ts';

export interface RebuildOptions extends ProgressOptions {
  /** Projections or groups. All, if left out. */
  readonly names?: readonly string[];
}

export interface Rebuilt {
  readonly track: string;
  readonly projections: string[];
  readonly events: number;
  /** For all the groups together, which are rebuilt side by side. */
  readonly seconds: number;
}

/** Builds read models anew from the log while the old ones serve. Throws `Busy` beside another rebuild. */
export async function rebuild(
  parts: ReplayParts,
  groups: readonly ProjectionGroup[],
  { names, ...options }: RebuildOptions = {},
): Promise<Rebuilt[]> {
  const chosen = select(groups, names);
  const replacements = groups.flatMap((group) => {
    const projections = chosen.find(({ name }) => name === group.name)?.projections;
    return projections ? [{ group, projections }] : [];
  });
  return excludingRebuilds(parts.db, options, async (signal) => {
    const started = performance.now();
    const eventCounts = await replaceProjections(parts, replacements, { ...options, signal });
    const seconds = Math.round(performance.now() - started) / SECOND;
    return replacements.map(({ group, projections }, index) => ({
      track: group.name,
      projections: projections.map(({ name }) => name),
      events: eventCounts[index] ?? 0,
      seconds,
    }));
  });
}

/** Drops what a killed rebuild has left, which may hold text that has been erased since. Spares a running one. */
export async function dropAbandonedShadow(db: Database): Promise<void> {
  if (!(await findSchema(db, SHADOW_SCHEMA))) return;
  try {
    await excludingRebuilds(db, { isShared: true }, () => new ShadowTables(SHADOW_SCHEMA).drop(db));
  } catch (error) {
    if (!(error instanceof Busy)) throw error;
  }
}
