import {
  type NotificationType,
  PRIORITIES,
  type Priority,
  type Status,
  TYPES,
} from '../../domain/notifications/types.ts';
import { raw, sql } from '../../platform/postgres/database.ts';
import { canSeeNotification, type View, type ViewLookup, viewerOf, viewLookup } from '../audience.ts';
import { changesSince, eventsSoFar, type Paging, requireCursorOfLength, type Slice } from '../paging.ts';
import { type Count, countInbox, sumOf } from './count-queries.ts';
import { inInbox, type NotificationRow, notificationColumns } from './queries.ts';

export interface InboxFilter {
  readonly status?: Status;
  readonly type?: readonly NotificationType[];
  readonly excludeType?: readonly NotificationType[];
  readonly priority?: Priority;
  readonly includeExpired: boolean;
}

interface Asked {
  /** The parts of the inbox that are wanted. Each is one range of an index, and a higher rank comes first. */
  readonly parts: readonly { status: Status; priority: number; rank: number }[];
  /** Highest first. Those that the page does not reach are never read. */
  readonly ranks: readonly number[];
  /** Absent for all. */
  readonly types?: readonly NotificationType[];
  readonly includeExpired: boolean;
  readonly after?: readonly number[];
  readonly offset: number;
  readonly limit: number;
}

const ASKED = {
  parts: 'json',
  ranks: 'integer[]',
  types: 'text[]',
  includeExpired: 'boolean',
  after: 'bigint[]',
  offset: 'bigint',
  limit: 'integer',
};

const BEFORE_ALL = raw(String(Number.MAX_SAFE_INTEGER));
const MOST_PASSED_IN_A_BATCH = 100;

type PageRow = NotificationRow & { mark: number; rank: number; place: number };

/** A `place` is the ordinal, negated when the oldest come first, so that it falls along a page as rank does. */
function inboxPage(sortOrder: Paging['sortOrder']): ViewLookup<Asked, PageRow> {
  const [sign, beyond] = sortOrder === 'desc' ? [raw('1'), raw('<')] : [raw('-1'), raw('>')];
  return viewLookup<Asked, PageRow>(
    ASKED,
    (viewer, { parts, ranks, types, includeExpired, after, offset, limit }) => sql`
      select ${eventsSoFar} as mark, n.rank, n.place, ${notificationColumns}
      from (select) always left join (
        select ranked.*, tier.rank from unnest(${ranks}) tier(rank), lateral (
          select first.* from json_to_recordset(${parts}) as part(status text, priority integer, rank integer), lateral (
            select n.*, n.ordinal * ${sign} as place from notifications n
            where n.status = part.status and n.priority = part.priority and (${types} is null or n.type = any(${types}))
              and n.ordinal ${beyond} ${sign} * case when part.rank = ${after}[1] then ${after}[2] else ${BEFORE_ALL} end
              and ${inInbox(viewer, includeExpired)}
            order by n.ordinal ${raw(sortOrder)} limit ${offset} + ${limit}) first
          where part.rank = tier.rank order by place desc limit ${offset} + ${limit}) ranked
        where ${after} is null or tier.rank <= ${after}[1] offset ${offset} limit ${limit}
      ) n on true
      order by n.rank desc, n.place desc`,
  );
}

const inboxPages = { asc: inboxPage('asc'), desc: inboxPage('desc') };

/** Higher priority first, then by age; or by age alone. */
export async function listInbox(
  view: View,
  { status, type, excludeType, priority, includeExpired }: InboxFilter,
  { cursor, offset, limit, sortBy, sortOrder }: Paging,
): Promise<Slice<NotificationRow>> {
  requireCursorOfLength(cursor, 2);
  const statuses: Status[] = status ? [status] : ['Unread', 'Read'];
  const priorities = priority ? [PRIORITIES.indexOf(priority)] : [...PRIORITIES.keys()];
  const parts = statuses.flatMap((status) =>
    priorities.map((priority) => ({ status, priority, rank: sortBy === 'createdAt' ? 0 : priority })),
  );
  const types = (type ?? TYPES).filter((each) => !excludeType?.includes(each));
  const asked = {
    parts,
    ranks: [...new Set(parts.map(({ rank }) => rank))].sort((a, b) => b - a),
    types: types.length < TYPES.length ? types : undefined,
    includeExpired,
    after: cursor,
    offset: cursor ? 0 : offset,
    limit: limit + 1,
  };
  const mayReadFar = asked.types !== undefined || Math.max(asked.offset, limit) > MOST_PASSED_IN_A_BATCH;
  const [counts, rows] = await Promise.all([
    countInbox(view),
    inboxPages[sortOrder](view, asked, { isCostly: mayReadFar }),
  ]);
  const isWanted = (count: Count): boolean =>
    statuses.includes(count.status) &&
    priorities.includes(count.priority) &&
    types.includes(count.type) &&
    (includeExpired || !count.isExpired);
  const items = rows.filter(({ id }) => id !== null).slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return {
    items,
    total: sumOf(counts.filter(isWanted)),
    next: last && [last.rank, last.place],
    mark: rows[0]?.mark,
  };
}

export type ChangedNotification = NotificationRow & { readonly deleted: boolean };

export function listInboxChanges(
  view: View,
  since: number,
  limit: number,
): Promise<Slice<ChangedNotification>> {
  const viewer = viewerOf(view);
  return changesSince(view.db, since, limit, {
    select: sql`${notificationColumns}, n.deleted`,
    from: sql`notifications n where n.member_id = ${viewer.id} and (n.deleted or ${canSeeNotification(viewer, 'n')})`,
    changedAt: sql`n.changed_ordinal`,
  });
}
