import {
  type NotificationType,
  PRIORITIES,
  type Priority,
  type Status,
  TYPES,
} from '../../domain/notifications/types.ts';
import { sql } from '../../platform/postgres/database.ts';
import { canSeeNotification, type View, viewerOf, viewLookup } from '../audience.ts';
import { changesSince, eventsSoFar, type Paging, requireCursorOfLength, type Slice } from '../paging.ts';
import { inInbox, type NotificationRow, notificationColumns } from './queries.ts';

export interface InboxFilter {
  readonly status?: Status;
  readonly type?: readonly NotificationType[];
  readonly excludeType?: readonly NotificationType[];
  readonly priority?: Priority;
  readonly includeExpired: boolean;
}

interface Asked {
  readonly statuses: readonly Status[];
  readonly types: readonly NotificationType[];
  readonly byPriority: boolean;
  readonly priority?: number;
  readonly includeExpired: boolean;
  /** 1 for newest first, -1 for oldest first. */
  readonly direction: number;
  readonly after?: readonly number[];
  readonly offset: number;
  readonly limit: number;
}

type PageRow = NotificationRow & { total: number; mark: number; rank: number; place: number };

// Not a plain slice: this is the busiest list, and one pass through the audience rule serves page and total.
const inboxPage = viewLookup<Asked, PageRow>(
  {
    statuses: 'text[]',
    types: 'text[]',
    byPriority: 'boolean',
    priority: 'integer',
    includeExpired: 'boolean',
    direction: 'integer',
    after: 'bigint[]',
    offset: 'bigint',
    limit: 'integer',
  },
  (viewer, { statuses, types, byPriority, priority, includeExpired, direction, after, offset, limit }) => sql`
    with inbox as materialized (
      select n.ctid as address, n.priority * ${byPriority}::integer as rank, n.ordinal * ${direction} as place
      from notifications n
      where n.status = any(${statuses}) and n.type = any(${types})
        and n.priority = coalesce(${priority}, n.priority) and ${inInbox(viewer, includeExpired)})
    select (select count(*) from inbox) as total, ${eventsSoFar} as mark, n.rank, n.place, ${notificationColumns}
    from (select) always left join (
      select whole.*, rank, place from (
        select * from inbox where ${after} is null or (rank, place) < (${after}[1], ${after}[2])
        order by rank desc, place desc offset ${offset} limit ${limit}
      ) page join notifications whole on whole.ctid = page.address
    ) n on true
    order by n.rank desc, n.place desc`,
);

/** Higher priority first, then by age; or by age alone. */
export async function listInbox(
  view: View,
  filter: InboxFilter,
  paging: Paging,
): Promise<Slice<NotificationRow>> {
  const { cursor, limit } = paging;
  requireCursorOfLength(cursor, 2);
  const rows = await inboxPage(view, {
    statuses: filter.status ? [filter.status] : ['Unread', 'Read'],
    types: (filter.type ?? TYPES).filter((type) => !filter.excludeType?.includes(type)),
    byPriority: paging.sortBy !== 'createdAt',
    priority: filter.priority && PRIORITIES.indexOf(filter.priority),
    includeExpired: filter.includeExpired,
    direction: paging.sortOrder === 'desc' ? 1 : -1,
    after: cursor,
    offset: cursor ? 0 : paging.offset,
    limit: limit + 1,
  });
  const items = rows.filter(({ id }) => id !== null).slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return {
    items,
    total: rows[0]?.total ?? 0,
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
