import { OperatorError } from '../../platform/errors.ts';
import type { Track } from './projection.ts';

/** The tracks cut down to the named projections. A track's name stands for all of its; no names, for all. */
export function select(tracks: readonly Track[], names?: readonly string[]): Track[] {
  if (!names) return [...tracks];
  const known = new Set(tracks.flatMap((track) => [track, ...track.projections].map(({ name }) => name)));
  const wanted = names.map((name) => name.trim().toLowerCase());
  const unknown = wanted.find((name) => !known.has(name));
  if (unknown !== undefined) {
    throw new OperatorError(`There is no projection "${unknown}". Choose from ${[...known].join(', ')}.`);
  }
  return tracks
    .map((track) => ({
      ...track,
      projections: track.projections.filter(
        ({ name }) => wanted.includes(track.name) || wanted.includes(name),
      ),
    }))
    .filter(({ projections }) => projections.length > 0);
}
