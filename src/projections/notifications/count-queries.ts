import { LRUCache } from 'lru-cache';
import type { Tally } from '../../domain/notifications/statistics.ts';
import { PRIORITIES, type Priority } from '../../domain/notifications/types.ts';
import { MINUTE } from '../../platform/clock.ts';
import { batched } from '../../platform/concurrency/batched.ts';
import { memoize } from '../../platform/memoize.ts';
import { type Database, onlyRow, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { canSeeNotification, type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import { eventsSoFar } from '../paging.ts';
import { lastAudienceChange } from './audience-changes.ts';
import { inInbox } from './queries.ts';

// Counting through the audience rule reads the whole inbox. So a node remembers how it counted one, and
// from then on reads only the rows that have changed, in a statement that also proves that the rest still holds.

/** How many notifications that a member can see are alike in these ways. */
export interface Count extends Tally {
  readonly priority: number;
  readonly isExpired: boolean;
}

interface Changes {
  /** Zero if these are all of the member's rows. */
  readonly since: number;
  readonly mark: number;
  readonly rows: number;
  /** When time alone will next hide or reveal one of them. */
  readonly until: string | null;
  /** A null kind is one that the member cannot see. */
  readonly kinds: { kind: Omit<Count, 'count'> | null; ordinals: number[] }[];
}

const MOST_ROWS_IN_A_BATCH = 300;
const REMEMBERED_ROWS = 500_000;
/** What an empty inbox takes to remember, in rows. */
const OVERHEAD = 25;
const REMEMBERED_MS = 5 * MINUTE;

function changesAfter(viewer: Viewer, mark: Sql, limit: Sql): Sql {
  const ifAhead = (time: Sql): Sql => sql`case when ${time} > ${viewer.now} then ${time} end`;
  const storyEnds = sql`(select ${ifAhead(raw('story.expires_at'))} from stories story where story.id = n.story_id)`;
  const muteEnds = sql`(select min(${ifAhead(raw('until'))}) from mutes where member_id = ${viewer.id})`;
  return sql`
    select since, ${eventsSoFar} as mark, changes.*
    from (select case when ${lastAudienceChange(viewer.id)} > ${mark} then 0 else ${mark} end as since offset 0) proof,
    lateral (
      select coalesce(sum(cardinality(ordinals)), 0) as rows, least(min(until), case when since = 0 then ${muteEnds} end) as until,
        coalesce(json_agg(json_build_object('ordinals', ordinals, 'kind', case when is_seen then
          json_build_object('status', status, 'type', type, 'priority', priority, 'isExpired', is_expired) end)), '[]') as kinds
      from (
        select status, type, priority, is_seen, is_expired, array_agg(ordinal) as ordinals, min(until) as until
        from (
          select n.ordinal, n.status, n.type, n.priority, (select ${canSeeNotification(viewer, 'n')}) is true as is_seen,
            (n.expires_at <= ${viewer.now}) is true as is_expired,
            least(${ifAhead(raw('n.expires_at'))}, case when n.story_id is not null then ${storyEnds} end) as until
          from notifications n where n.member_id = ${viewer.id} and n.changed_ordinal > since
          order by n.changed_ordinal limit ${limit}) changed
        group by 1, 2, 3, 4, 5) alike) changes`;
}

const fewChanges = viewLookup<{ mark: number }, Changes>({ mark: 'bigint' }, (viewer, { mark }) =>
  changesAfter(viewer, mark, raw(String(MOST_ROWS_IN_A_BATCH))),
);

async function readChanges(view: View, mark: number): Promise<Changes> {
  const [few] = await fewChanges(view, { mark });
  if (few && few.rows < MOST_ROWS_IN_A_BATCH) return few;
  return onlyRow(view.db, changesAfter(viewerOf(view), sql`${mark}::bigint`, raw('all')));
}

class Inbox {
  readonly #counts = new Map<string, Omit<Count, 'count'> & { count: number }>();
  readonly #countedIn = new Map<number, { count: number }>();
  mark = 0;
  rowsRead = 0;
  validUntil: number;

  constructor(now: Date) {
    this.validUntil = now.getTime() + REMEMBERED_MS;
  }

  get counts(): Count[] {
    return [...this.#counts.values()].filter(({ count }) => count > 0).map((count) => ({ ...count }));
  }

  apply({ mark, rows, until, kinds }: Changes): void {
    if (mark < this.mark) return;
    this.mark = mark;
    this.rowsRead += rows;
    if (until) this.validUntil = Math.min(this.validUntil, Date.parse(until));
    for (const { kind, ordinals } of kinds) {
      const name = JSON.stringify(kind);
      if (kind && !this.#counts.has(name)) this.#counts.set(name, { ...kind, count: 0 });
      const counted = this.#counts.get(name) ?? { count: 0 };
      for (const ordinal of ordinals) {
        const before = this.#countedIn.get(ordinal);
        if (before) before.count--;
        counted.count++;
        this.#countedIn.set(ordinal, counted);
      }
    }
  }
}

const memoryOf = memoize((_db: Database) => ({
  inboxes: new LRUCache<string, Inbox>({ maxSize: REMEMBERED_ROWS }),
  counters: new LRUCache<string, (view: View) => Promise<Count[]>>({ max: 2000 }),
}));

async function countNow(view: View): Promise<Count[]> {
  const { inboxes } = memoryOf(view.db);
  const memberId = String(view.viewerId);
  const remembered = inboxes.get(memberId);
  const known = remembered && remembered.validUntil > view.now.getTime() ? remembered : undefined;
  const changes = await readChanges(view, known?.mark ?? 0);
  const inbox = known && changes.since > 0 ? known : new Inbox(view.now);
  inbox.apply(changes);
  inboxes.delete(memberId);
  inboxes.set(memberId, inbox, { size: inbox.rowsRead + OVERHEAD });
  return inbox.counts;
}

/** Calls for one member at about the same time share one count. */
export function countInbox(view: View): Promise<Count[]> {
  const { counters } = memoryOf(view.db);
  const memberId = String(view.viewerId);
  const count =
    counters.get(memberId) ??
    batched(async (views: View[]) => {
      const counts = await countNow(views.at(-1) as View);
      return views.map(() => counts);
    });
  counters.set(memberId, count);
  return count(view);
}

export const sumOf = (counts: readonly Count[]): number => counts.reduce((sum, { count }) => sum + count, 0);

export interface UnreadCounts {
  readonly unreadCount: number;
  readonly highPriorityCount: number;
  readonly urgentCount: number;
}

export async function countUnread(view: View, includeExpired = false): Promise<UnreadCounts> {
  const counts = await countInbox(view);
  const unread = counts.filter(
    ({ status, isExpired }) => status === 'Unread' && (includeExpired || !isExpired),
  );
  const having = (wanted: Priority): number =>
    sumOf(unread.filter(({ priority }) => PRIORITIES[priority] === wanted));
  return { unreadCount: sumOf(unread), highPriorityCount: having('High'), urgentCount: having('Urgent') };
}

export async function tallyNotifications(view: View, from?: Date, to?: Date): Promise<Tally[]> {
  if (!from && !to) return (await countInbox(view)).filter(({ isExpired }) => !isExpired);
  return view.db.adHoc.query(sql`
    select type, status, count(*) from notifications n
    where n.created_at between coalesce(${from}, '-infinity'::timestamptz) and coalesce(${to}, 'infinity'::timestamptz)
      and ${inInbox(viewerOf(view), sql`false`)}
    group by type, status`);
}
