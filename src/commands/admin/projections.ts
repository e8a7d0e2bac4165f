import { conflict, invalid } from '../../domain/refusal.ts';
import { Busy, excludingRebuilds } from '../../projections/engine/exclusion.ts';
import { type RebuildOptions, rebuild } from '../../projections/engine/rebuild.ts';
import { type Status, status } from '../../projections/engine/status.ts';
import { verify } from '../../projections/engine/verify.ts';
import { tracks } from '../../projections/tracks.ts';
import type { Command, Services } from '../command.ts';
import { type Run, requestRun, type Task } from './upkeep.ts';

const KNOWN = new Set(tracks.flatMap((track) => [track, ...track.projections].map(({ name }) => name)));

export function projectionStatus(services: Services): Promise<Status> {
  return status(services, tracks);
}

/** With no names, for every projection. */
export async function requestReplay(
  command: Command,
  kind: 'rebuild' | 'verify',
  names?: string[],
): Promise<Run> {
  const unknown = names?.find((name) => !KNOWN.has(name));
  if (unknown !== undefined)
    throw invalid('names', `There is no projection "${unknown}". Choose from ${[...KNOWN].join(', ')}.`);
  // What the command line or the search index has started holds the lock, but has no job.
  await excludingRebuilds(command.services.db, { isShared: kind === 'verify' }, async () => undefined).catch(
    (error: unknown) => {
      throw error instanceof Busy ? conflict(error.message) : error;
    },
  );
  return requestRun(command, kind, ['rebuild', 'verify'], names);
}

function optionsFor(names: string[] | undefined, { signal, report }: Parameters<Task>[2]): RebuildOptions {
  return {
    names,
    signal,
    onProgress: ({ track, fraction, secondsLeft }) =>
      report({ stage: track, percent: Math.floor(fraction * 100), secondsLeft }),
  };
}

export const rebuildProjections: Task = async ({ services }, { projections }, oversight) => {
  await rebuild(services, tracks, optionsFor(projections, oversight));
  return {};
};

export const verifyProjections: Task = async ({ services }, { projections }, oversight) => {
  const verified = await verify(services, tracks, optionsFor(projections, oversight));
  // The examples are whole rows, with members' text in them.
  return {
    differences: verified.flatMap((track) => track.differences.map(({ examples: _, ...counts }) => counts)),
  };
};
