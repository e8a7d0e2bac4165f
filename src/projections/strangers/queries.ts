import { SILENT_MINUTES } from '../../domain/strangers/pair.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { canSeeMember, type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import { type Paging, type Slice, slice } from '../paging.ts';

/** A pair from the viewer's side. `partnerId` must never reach them. */
export interface SideRow {
  readonly pairId: string;
  readonly memberId: string;
  readonly partnerId: string;
  readonly matchedAt: string;
  readonly silentAt: string;
  /** Its end is in the log. */
  readonly hasParted: boolean;
  /** Silence, a block or a suspension makes this false before any end is recorded. */
  readonly isLive: boolean;
}

const silentAt = sql`s.last_heard_at + make_interval(mins => ${SILENT_MINUTES})`;

const ownSides = (viewer: Viewer): Sql => sql`
  select s.pair_id as "pairId", s.member_id as "memberId", s.partner_id as "partnerId", s.matched_at as "matchedAt",
    ${silentAt} as "silentAt", s.parted as "hasParted",
    not s.parted and ${silentAt} > ${viewer.now} and ${canSeeMember(viewer, raw('s.partner_id'))} as "isLive"
  from stranger_sides s where s.member_id = ${viewer.id}`;

const sides = viewLookup<{ pairId?: string }, SideRow>(
  { pairId: 'uuid' },
  (viewer, { pairId }) => sql`
    ${ownSides(viewer)} and (${pairId} is null or s.pair_id = ${pairId}) order by s.ordinal desc limit 1`,
);

/** The pair that is named, or else the viewer's latest. Only the latest can still be going on. */
export async function findSide(view: View, pairId?: string): Promise<SideRow | undefined> {
  return (await sides(view, { pairId }))[0];
}

export interface WaitRow {
  readonly waitsUntil: string;
  readonly skippedId: string | null;
}

export async function findWait({ db, viewerId, now }: View): Promise<WaitRow | undefined> {
  const [wait] = await db.query<WaitRow>(sql`
    select waits_until as "waitsUntil", skipped_id as "skippedId" from stranger_queue
    where member_id = ${viewerId} and waits_until > ${now}`);
  return wait;
}

const hasReported = (reporterId: Sql, memberId: Sql): Sql =>
  sql`exists (select from moderation_reports filed where filed.target_id = ${memberId} and filed.reporter_id = ${reporterId})`;

/** Of those whom the viewer may meet, the one whose wait is nearest to running out. */
export async function findCandidateId(
  view: View,
  skippedId: string | undefined,
): Promise<string | undefined> {
  const viewer = viewerOf(view);
  const other = raw('q.member_id');
  const [candidate] = await view.db.query<{ id: string }>(sql`
    select ${other} as id from stranger_queue q
    where q.waits_until > ${viewer.now} and ${other} <> ${viewer.id} and ${canSeeMember(viewer, other)}
      and ${other} is distinct from ${skippedId ?? null}::uuid and q.skipped_id is distinct from ${viewer.id}
      and not ${hasReported(viewer.id, other)} and not ${hasReported(other, viewer.id)}
    order by q.waits_until, ${other} limit 1`);
  return candidate?.id;
}

export interface StrangerMessageRow {
  readonly id: string;
  readonly pairId: string;
  readonly senderId: string;
  readonly content: string;
  readonly createdAt: string;
}

const messageColumns = sql`id, pair_id as "pairId", sender_id as "senderId", content, created_at as "createdAt"`;

/** Blocks are left aside: text that vanished on blocking someone would show who wrote it. */
export function listStrangerMessages(
  { db }: View,
  { pairId }: SideRow,
  paging: Paging,
): Promise<Slice<StrangerMessageRow>> {
  return slice(db, paging, {
    select: messageColumns,
    from: sql`stranger_messages where pair_id = ${pairId}`,
    orderBy: [raw('ordinal')],
  });
}
