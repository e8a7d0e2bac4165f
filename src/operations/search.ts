import { conflict } from '../domain/refusal.ts';
import { Busy } from '../projections/engine/exclusion.ts';
import { rebuild } from '../projections/engine/rebuild.ts';
import { type FollowerStatus, status } from '../projections/engine/status.ts';
import { groups as tracks } from '../projections/index.ts';
import type { Services } from '../services.ts';

const names = ['search'];

export interface IndexProgress extends Pick<FollowerStatus, 'state' | 'lag'> {
  readonly eventsApplied: number;
  readonly isRebuilding: boolean;
}

export async function searchIndexProgress(services: Services): Promise<IndexProgress> {
  const [track] = (await status(services, tracks, { names })).tracks;
  if (!track) throw new Error('The search projection is not registered.');
  const isRebuilding = track.projections.some((projection) => projection.isRebuilding);
  return { state: track.state, lag: track.lag, eventsApplied: track.events, isRebuilding };
}

/** Returns once the rebuild is under way. If this process stops before it ends, the old index stays in use. */
export function startSearchRebuild(services: Services): Promise<void> {
  const { logger } = services;
  return new Promise((started, refused) => {
    rebuild(services, tracks, { names, onProgress: () => started() }).then(
      ([rebuilt]) => {
        logger.info(rebuilt, 'rebuilt the search index');
        started();
      },
      (error: unknown) => {
        if (error instanceof Busy) return refused(conflict(error.message));
        logger.error({ err: error }, 'could not rebuild the search index');
        refused(error);
      },
    );
  });
}
