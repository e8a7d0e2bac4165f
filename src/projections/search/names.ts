import type { Recorded } from '../../domain/events.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { nameVector } from './lexemes.ts';
import { type Names, searchMembers } from './tables.ts';

type KnownNames = Map<string, Names>;

/** Of the members whose profiles these events change. */
export async function readNames(events: readonly Recorded[], tx: Queryable): Promise<KnownNames> {
  const ids = events.flatMap(({ type, data }) => (type === 'ProfileChanged' ? data.memberId : []));
  if (ids.length === 0) return new Map();
  const rows = await tx.query<{ id: string; names: Names }>(
    sql`select id, names from search_members where id = any(${ids})`,
  );
  return new Map(rows.map(({ id, names }) => [id, names]));
}

export function nameHandlers(known: KnownNames): ProjectionHandlers {
  function index(rows: Rows, id: string, { username, fullName, firstName, lastName }: Names): void {
    const names = { username, fullName, firstName, lastName };
    known.set(id, names);
    rows.put(searchMembers, { id, names, words: nameVector(Object.values(names).join(' ')) });
  }

  return {
    MemberRegistered: ({ data }, rows) => index(rows, data.memberId, data),
    ProfileChanged({ data: { memberId, changes } }, rows) {
      if (known.has(memberId)) index(rows, memberId, { ...known.get(memberId), ...changes });
    },
    MemberDataPurged: ({ data }) => known.delete(data.memberId),
  };
}
