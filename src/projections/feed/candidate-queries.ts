import { sql } from '../../platform/postgres/database.ts';
import { type View, viewLookup } from '../audience.ts';
import { type Candidates, type Moment, pack } from './candidates.ts';
import { byMerge, byScan } from './newest-posts.ts';

/** Later than any post. */
export const END_OF_TIME: Moment = [Date.UTC(9999, 0), 0];

const MOST_SOURCES_IN_A_BATCH = 500;
const MOST_PASSED_IN_A_BATCH = 200;
/** About as many of the site's posts can be passed over in the time that it takes to ask one source. */
const SCANNED_FOR_A_SOURCE = 40;

interface Sizes {
  readonly sources: number;
  /** Postgres's estimate. */
  readonly members: number;
}

const sizes = viewLookup<object, Sizes>(
  {},
  (viewer) => sql`
    select 1 + coalesce((select friends + following from graph_totals where member_id = ${viewer.id}), 0)::integer as sources,
      (select reltuples::integer from pg_class where oid = 'members'::regclass) as members`,
);

interface Asked {
  readonly beforeTime: Date;
  readonly beforeOrdinal: number;
  readonly offset: number;
  readonly limit: number;
}

const ASKED = { beforeTime: 'timestamptz', beforeOrdinal: 'bigint', offset: 'bigint', limit: 'bigint' };

const scan = viewLookup<Asked & { most: number }, Candidates>(
  { ...ASKED, most: 'bigint' },
  (viewer, { offset, limit, most, ...before }) =>
    pack(
      viewer,
      sql`${byScan({ viewer, ...before, count: sql`${limit} + 1` }, most)} offset ${offset}`,
      limit,
    ),
);

const merge = viewLookup<Asked & { sources: number }, Candidates>(
  { ...ASKED, sources: 'bigint' },
  (viewer, { offset, limit, sources, ...before }) => {
    const found = byMerge({ viewer, ...before, count: sql`(${offset} + ${limit} + 1)` }, sources);
    const newest = sql`select * from (${found}) found order by created_at desc, ordinal desc offset ${offset} limit ${limit} + 1`;
    return pack(viewer, newest, limit);
  },
);

/**
 * Visible posts of the viewer's sources and groups, from just before a moment. Where the sources are a fair share
 * of the site, the quickest way to them is back through all its posts.
 */
export async function findCandidates(
  view: View,
  [beforeMs, beforeOrdinal]: Moment,
  offset: number,
  limit: number,
): Promise<Candidates> {
  const [{ sources, members }] = (await sizes(view, {})) as [Sizes];
  const asked = { beforeTime: new Date(beforeMs), beforeOrdinal, offset, limit };
  const options = { isCostly: sources > MOST_SOURCES_IN_A_BATCH || offset > MOST_PASSED_IN_A_BATCH };
  const most = SCANNED_FOR_A_SOURCE * sources;
  if (((offset + limit) * members) / sources < most) {
    const [scanned] = await scan(view, { ...asked, most }, options);
    if (scanned?.hasOlder) return scanned;
  }
  const [merged] = await merge(view, { ...asked, sources }, options);
  return merged as Candidates;
}
