import { OperatorError } from '../../platform/errors.ts';
import type { ProjectionGroup } from './projection.ts';

/** The groups cut down to the named projections. A group's name stands for all of its; no names, for all. */
export function select(groups: readonly ProjectionGroup[], names?: readonly string[]): ProjectionGroup[] {
  if (!names) return [...groups];
  const known = new Set(groups.flatMap((group) => [group, ...group.projections].map(({ name }) => name)));
  const wanted = names.map((name) => name.trim().toLowerCase());
  const unknown = wanted.find((name) => !known.has(name));
  if (unknown !== undefined) {
    throw new OperatorError(`There is no projection "${unknown}". Choose from ${[...known].join(', ')}.`);
  }
  return groups
    .map((group) => ({
      ...group,
      projections: group.projections.filter(
        ({ name }) => wanted.includes(group.name) || wanted.includes(name),
      ),
    }))
    .filter(({ projections }) => projections.length > 0);
}
