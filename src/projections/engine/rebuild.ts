import { SECOND } from '../../platform/clock.ts';
import type { Database } from '../../platform/database.ts';
import { Draft, SHADOW_SCHEMA } from './draft.ts';
import { Busy, excludingRebuilds } from './exclusion.ts';
import { findSchema } from './layout.ts';
import type { Track } from './projection.ts';
import type { Oversight, ReplayParts } from './replay.ts';
import { select } from './selection.ts';
import { replaceProjections } from './shadow.ts';

export interface RebuildOptions extends Oversight {
  /** Projections or tracks. All, if left out. */
  readonly names?: readonly string[];
}

export interface Rebuilt {
  readonly track: string;
  readonly projections: string[];
  readonly events: number;
  /** For all the tracks together, which are rebuilt side by side. */
  readonly seconds: number;
}

/** Builds read models anew from the log while the old ones serve. Throws `Busy` beside another rebuild. */
export async function rebuild(
  parts: ReplayParts,
  tracks: readonly Track[],
  { names, ...options }: RebuildOptions = {},
): Promise<Rebuilt[]> {
  const chosen = select(tracks, names);
  const replacements = tracks.flatMap((track) => {
    const projections = chosen.find(({ name }) => name === track.name)?.projections;
    return projections ? [{ track, projections }] : [];
  });
  return excludingRebuilds(parts.db, options, async (signal) => {
    const started = performance.now();
    const eventCounts = await replaceProjections(parts, replacements, { ...options, signal });
    const seconds = Math.round(performance.now() - started) / SECOND;
    return replacements.map(({ track, projections }, index) => ({
      track: track.name,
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
    await excludingRebuilds(db, { isShared: true }, () => new Draft(SHADOW_SCHEMA).drop(db));
  } catch (error) {
    if (!(error instanceof Busy)) throw error;
  }
}
