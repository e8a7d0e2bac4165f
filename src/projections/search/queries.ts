import { queryTerms } from '../../domain/search/text.ts';
import { caseless } from '../../domain/spelling.ts';
import { onlyRow, type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardFrom, type MemberCard } from '../accounts/queries.ts';
import { areFriends, canSeeMember, type View, viewerOf, viewLookup } from '../audience.ts';
import { canSeeBlog, isPublishedBlog } from '../blogs/audience.ts';
import { type BlogRow, loadBlogs } from '../blogs/queries.ts';
import { type Standing, standingWith } from '../friendships/standing-queries.ts';
import type { Slice } from '../paging.ts';
import { type FullPost, loadPosts } from '../posts/post-queries.ts';
import { canDiscover } from '../privacy/audience.ts';
import { nameQueries } from './lexemes.ts';
import { MOST_MATCHES, pageOfIds, postIndex, rankMatches, type SearchPaging } from './segment-queries.ts';
import { searchBlogs } from './tables.ts';

export async function findPosts(view: View, text: string, paging: SearchPaging): Promise<Slice<FullPost>> {
  const { items, total } = await rankMatches(view, postIndex(view), text, paging);
  return { items: await loadPosts(view, items), total };
}

/** Published ones only, even for their authors. */
export async function findBlogs(view: View, text: string, paging: SearchPaging): Promise<Slice<BlogRow>> {
  const searchIndex = {
    table: searchBlogs,
    itemOfHit: sql`select * from blogs where id = hit.id and updated_at = hit.updated_at offset 0`,
    isVisible: sql`${isPublishedBlog('item')} and ${canSeeBlog(viewerOf(view), 'item')}`,
  };
  const { items, total } = await rankMatches(view, searchIndex, text, paging);
  return { items: await loadBlogs(view, items), total };
}

export interface FoundMember extends Standing {
  readonly card: MemberCard;
}

const foundMembers = viewLookup<{ ids: readonly string[] }, FoundMember>(
  { ids: 'uuid[]' },
  (viewer, { ids }) => sql`
    select ${cardFrom('m')} as card, ${standingWith(viewer, raw('m.id'))} from members m
    where m.id = any(${ids}) and ${canSeeMember(viewer, raw('m.id'))} order by array_position(${ids}, m.id)`,
);

/** Friends first; then the very username, whole names and begun ones. Names with a typo follow, in the same way. */
export async function findPeople(
  view: View,
  text: string,
  paging: SearchPaging,
): Promise<Slice<FoundMember>> {
  const terms = queryTerms(text);
  if (terms.length === 0) return { items: [], total: 0 };
  const viewer = viewerOf(view);
  const queries = nameQueries(terms);
  const matches = (how: keyof typeof queries): Sql => sql`s.words @@ ${queries[how]}::tsquery`;
  const username = caseless(text).replace(/^@/, '');
  const named = sql`array(select id from members where lower(username) = ${username})`;
  const friends = sql`array(select friend_id from friendships where member_id = ${viewer.id})`;
  const others = (condition: Sql): Sql => sql`
    select s.id, s.words, false, false from search_members s
    where ${condition} and s.id not in (select id from known)`;

  // The likeliest come first, so that the limit cuts off the least likely and spares the work of finding them.
  const { items, total } = await pageOfIds(
    view,
    sql`
      with known as materialized (
        select s.id, s.words, ${areFriends(viewer.id, raw('s.id'))} as is_friend, s.id = any(${named}) as is_named
        from search_members s where s.id = any(${named} || ${friends}) and (${matches('mistyped')}) is true
      )
      select id from (
        select * from (
          select * from known
          union all ${others(matches('whole'))}
          union all ${others(sql`${matches('begun')} and not ${matches('whole')}`)}
          union all ${others(sql`${matches('mistyped')} and not ${matches('begun')}`)}
        ) candidate
        where (${canSeeMember(viewer, raw('candidate.id'))} and ${canDiscover(viewer, raw('candidate.id'))}) is true
        limit ${paging.depth ?? MOST_MATCHES}
      ) s
      order by ${matches('begun')} desc, is_friend desc, is_named desc, ${matches('whole')} desc, length(words), id`,
    paging,
  );
  return { items: items.length === 0 ? [] : await foundMembers(view, { ids: items }), total };
}

export interface IndexSize {
  readonly posts: number;
  readonly blogs: number;
  readonly users: number;
  readonly hashtagUses: number;
  readonly bytes: number;
}

export function measureIndex(db: Queryable): Promise<IndexSize> {
  return onlyRow(
    db,
    sql`
    select (select count(*) from search_posts) as posts, (select count(*) from search_blogs) as blogs,
      (select count(*) from search_members) as users, (select count(*) from post_tags) as "hashtagUses",
      (select sum(pg_total_relation_size(name))::bigint
        from unnest('{search_posts, search_blogs, search_members, post_tags}'::regclass[]) name) as bytes`,
  );
}
