import { appeal, type Evidence, type Reason, reasonToRead } from '../../domain/search/recommendations.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { areFriends, canSeeMember, canSeePost, type View, viewerOf } from '../audience.ts';
import { sourcesOf } from '../feed/sources.ts';
import { friendsOfFriends } from '../friendships/suggestion-queries.ts';
import { statusIn } from '../groups/audience.ts';
import { isHeld } from '../moderation/newcomer-queries.ts';
import { isWantedInFeed } from '../mutes/audience.ts';
import type { Paging, Slice } from '../paging.ts';
import { type FullPost, loadPosts } from '../posts/post-queries.ts';
import { ANY_DOCUMENT } from './lexemes.ts';
import { newestMatches, postIndex } from './segment-queries.ts';
import { newestUses } from './tag-queries.ts';

const NEWEST_POSTS = 300;
const OWN_POSTS_CONSULTED = 50;
const INTERESTS = 10;
const POSTS_OF_EACH_INTEREST = 30;
const NEAR_AUTHORS = 50;
const POSTS_OF_EACH_AUTHOR = 3;

export type Recommendation = Reason & { readonly post: FullPost; readonly score: number };

/** Posts from outside the viewer's home feed that they have not reacted to, seen or saved, newest first. */
async function findCandidates(view: View): Promise<(Evidence & { readonly id: string })[]> {
  const viewer = viewerOf(view);
  const isNewTo = (table: string, column: string): Sql =>
    sql`not exists (select from ${raw(table)} where ${raw(column)} = item.id and member_id = ${viewer.id})`;
  const isFresh = sql`item.author_id not in (select id from sources) and ${isNewTo('reactions', 'item_id')}
    and ${isNewTo('post_views', 'post_id')} and ${isNewTo('saves', 'post_id')} and not ${isHeld(raw('item.author_id'))}
    and (item.visibility <> 'Group' or ${statusIn(viewer, sql`(select group_id from group_posts where post_id = item.id)`)} <> 'Member') and ${isWantedInFeed(viewer, 'item')}`;
  const searchIndex = postIndex(view);
  const freshPosts = { ...searchIndex, isVisible: sql`${searchIndex.isVisible} and ${isFresh}` };

  return view.db.adHoc.query(sql`
    with sources as materialized ${sourcesOf(viewer)},
    interests as materialized (
      select t.tag, count(*) as uses from (
        (select id from posts where author_id = ${viewer.id} order by created_at desc limit ${OWN_POSTS_CONSULTED})
        union (select post_id from saves where member_id = ${viewer.id} order by ordinal desc limit ${OWN_POSTS_CONSULTED})
      ) kept join posts p using (id) join post_tags t on t.post_id = p.id and t.revision = p.revision
      where ${canSeePost(viewer, 'p')} group by t.tag order by uses desc, t.tag limit ${INTERESTS}
    ), near as materialized (
      select * from ${friendsOfFriends(viewer)} candidate where ${canSeeMember(viewer, raw('candidate.id'))}
      order by closeness desc, id limit ${NEAR_AUTHORS}
    ), candidates as (
      select id from ${newestMatches(freshPosts, ANY_DOCUMENT, NEWEST_POSTS)} newest
      union select post_id from interests, lateral ${newestUses(view, sql`interests.tag`, POSTS_OF_EACH_INTEREST)} uses
      union select theirs.id from near, lateral (
        select p.id from posts p where p.author_id = near.id and ${canSeePost(viewer, 'p')}
        order by p.created_at desc limit ${POSTS_OF_EACH_AUTHOR}) theirs
    )
    select p.id, p.reaction_count + 2 * p.comment_count + 3 * p.share_count as engagement,
      date_part('epoch', ${viewer.now} - p.created_at) * 1000 as "ageMs",
      coalesce((select mutual_friends from near where near.id = p.author_id), 0) as "mutualFriends",
      (select tag from post_tags t join interests using (tag) where t.post_id = p.id and t.revision = p.revision
        order by uses desc, tag limit 1) as "sharedTag",
      (select count(*) from reactions r where r.item_id = p.id and ${areFriends(viewer.id, raw('r.member_id'))}
        and ${canSeeMember(viewer, raw('r.member_id'))}) as "friendsReacted"
    from candidates, lateral (select * from posts item where item.id = candidates.id and ${isFresh} offset 0) p
    order by p.ordinal desc`);
}

export async function listRecommendations(
  view: View,
  { offset, limit }: Pick<Paging, 'offset' | 'limit'>,
): Promise<Slice<Recommendation>> {
  const candidates = await findCandidates(view);
  const chosen = candidates
    .map((candidate) => ({ id: candidate.id, score: appeal(candidate), ...reasonToRead(candidate) }))
    .sort((a, b) => b.score - a.score)
    .slice(offset, offset + limit);
  const posts = await loadPosts(
    view,
    chosen.map(({ id }) => id),
  );
  const items = chosen.flatMap(({ id, ...grounds }) => {
    const post = posts.find((each) => each.id === id);
    return post ? { post, ...grounds } : [];
  });
  return { items, total: candidates.length };
}
