import { type Queryable, raw, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import { canSeeMember, type View, viewerOf, viewLookup } from '../audience.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { hasMuted, isWantedInFeed } from './audience.ts';

export interface MuteRow {
  readonly member: MemberCard;
  readonly until: string | null;
  readonly createdAt: string;
}

export function listMutes(view: View, paging: Paging): Promise<Slice<MuteRow>> {
  const viewer = viewerOf(view);
  const otherId = raw('m.other_id');
  return slice(view.db, paging, {
    select: sql`${cardOf(otherId)} as member, m.until, m.created_at as "createdAt"`,
    from: sql`mutes m where m.member_id = ${viewer.id} and ${hasMuted(viewer, otherId)} and ${canSeeMember(viewer, otherId)}`,
    orderBy: [sql`m.ordinal`],
  });
}

export async function mutedWordsOf(db: Queryable, memberId: string): Promise<string[]> {
  const [row] = await db.query<{ words: string[] }>(
    sql`select words from muted_words where member_id = ${memberId}`,
  );
  return row?.words ?? [];
}

const unwantedPosts = viewLookup<{ ids: readonly string[] }, { id: string }>(
  { ids: 'uuid[]' },
  (viewer, { ids }) =>
    sql`select id from posts p where p.id = any(${ids}) and not ${isWantedInFeed(viewer, 'p')}`,
);

/** For a feed whose order was fixed before the viewer muted or hid something. */
export async function unwantedAmong(view: View, ids: readonly string[]): Promise<Set<string>> {
  return new Set((ids.length === 0 ? [] : await unwantedPosts(view, { ids })).map(({ id }) => id));
}

const mutedMembers = viewLookup<{ ids: readonly string[] }, { id: string }>(
  { ids: 'uuid[]' },
  (viewer, { ids }) =>
    sql`select id from unnest(${ids}) other (id) where ${hasMuted(viewer, raw('other.id'))}`,
);

export async function mutedAmong(view: View, ids: readonly string[]): Promise<Set<string>> {
  return new Set((ids.length === 0 ? [] : await mutedMembers(view, { ids })).map(({ id }) => id));
}
