import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { View } from '../audience.ts';
import type { Paging, Slice } from '../paging.ts';
import { type FullPost, listPosts, POST_ORDERS } from './post-queries.ts';

const TABS = {
  posts: (memberId: string): Sql => sql`p.author_id = ${memberId}`,
  media: (memberId: string): Sql => sql`p.author_id = ${memberId} and p.media_ids <> '{}'`,
  tagged: (memberId: string): Sql => sql`p.tagged_ids <> '{}' and p.tagged_ids @> array[${memberId}::uuid]`,
};
export type Tab = keyof typeof TABS;

/** The pinned post leads the member's own, when they are asked for newest first. */
export function listTab(view: View, memberId: string, tab: Tab, paging: Paging): Promise<Slice<FullPost>> {
  const leadsWithPin = tab === 'posts' && paging.sortBy === 'createdAt' && paging.sortOrder === 'desc';
  const query = {
    from: sql`posts p where ${TABS[tab](memberId)} and p.visibility <> 'Group'`,
    orderBy: [
      ...(leadsWithPin ? [sql`p.is_pinned`] : []),
      ...(POST_ORDERS[paging.sortBy] ?? []),
      sql`p.ordinal`,
    ],
  };
  // A GIN index can only be read as a bitmap, which prepared statements do without.
  return listPosts(view, paging, query, tab === 'tagged' ? view.db.adHoc : view.db);
}
