import { conflict, invalid } from '../../domain/refusal.ts';
import { Busy, excludingRebuilds } from '../../projections/engine/exclusion.ts';
import { type RebuildOptions, rebuild } from '../../projections/engine/rebuild.ts';
import { type Status, status } from '../../projections/engine/status.ts';
import { verify } from '../../projections/engine/verify.ts';
import { groups } from '../../projections/index.ts';
import type { Services } from '../../services.ts';
import type { Command } from '../engine/command.ts';
import { type Run, requestRun, type Task } from './upkeep.ts';

const KNOWN = new Set(groups.flatMap((group) => [group, ...group.projections].map(({ name }) => name)));

export function projectionStatus(services: Services): Promise<Status> {
  return status(services, groups);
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
    onProgress: ({ group, fraction, secondsLeft }) =>
      report({ stage: group, percent: Math.floor(fraction * 100), secondsLeft }),
  };
}

export const rebuildProjections: Task = async ({ services }, { projections }, progressOptions) => {
  await rebuild(services, groups, optionsFor(projections, progressOptions));
  return {};
};

export const verifyProjections: Task = async ({ services }, { projections }, progressOptions) => {
  const verified = await verify(services, groups, optionsFor(projections, progressOptions));
  // The examples are whole rows, with members' text in them.
  return {
    differences: verified.flatMap((group) => group.differences.map(({ examples: _, ...counts }) => counts)),
  };
};
