import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { canSeeInThread, canSeeMember, canSeePost, type View, viewerOf } from '../audience.ts';
import type { Paging, Slice } from '../paging.ts';
import { type FullPost, loadPosts } from '../posts/post-queries.ts';
import { calendarOf, isWithin, type Span } from './period-queries.ts';

export const CHART_LENGTH = 100;

type ChartPaging = Pick<Paging, 'offset' | 'limit' | 'sortOrder'>;
export type TopPostRow = FullPost & { readonly engagement: number };

/** Of the posts written in the span that the viewer may see, those with the most reactions, comments and shares. */
export async function topPosts(
  view: View,
  span: Span,
  { offset, limit, sortOrder }: ChartPaging,
): Promise<Slice<TopPostRow>> {
  // "offset 0" has the posts sorted first, so that the audience rule is asked only until there are enough.
  const chart = await view.db.adHoc.query<{ id: string; engagement: number }>(sql`
    select id, engagement from (
      select p.*, p.reaction_count + p.comment_count + p.share_count as engagement
      from post_days d join posts p on p.id = d.post_id where ${isWithin(span, raw('d.day'))}
      order by engagement desc, p.ordinal desc offset 0) ranked
    where ${canSeePost(viewerOf(view), 'ranked')} order by engagement desc, ordinal desc limit ${CHART_LENGTH}`);
  const page = (sortOrder === 'asc' ? chart.toReversed() : chart).slice(offset, offset + limit);
  const scores = new Map(page.map(({ id, engagement }) => [id, engagement]));
  const posts = await loadPosts(view, [...scores.keys()]);
  const items = posts.map((post) => ({ ...post, engagement: scores.get(post.id) ?? 0 }));
  return { items, total: chart.length };
}

export const ENGAGEMENTS = ['posts', 'views', 'reactions', 'comments', 'shares'] as const;
export type EngagementDay = { readonly date: string } & Record<(typeof ENGAGEMENTS)[number], number>;

/** The viewer's own posts, and the responses to them that still stand and that the viewer may see, day by day. */
export function ownEngagement(view: View, span: Span): Promise<EngagementDay[]> {
  const viewer = viewerOf(view);
  const daily = (day: string, from: Sql, isShown: Sql = sql`true`): Sql => sql`(
    select ${raw(day)} as day, count(*) from ${from} where ${isShown} and ${isWithin(span, raw(day))} group by 1)`;
  const posts = daily('own.created_at::date', sql`own`);
  const views = daily('v.day', sql`own join view_days v on v.post_id = own.id`);
  const reactions = daily(
    'r.created_at::date',
    sql`own join reactions r on r.item_id = own.id`,
    canSeeMember(viewer, raw('r.member_id')),
  );
  const comments = daily(
    'c.created_at::date',
    sql`own join comments c on c.post_id = own.id`,
    canSeeInThread(viewer, 'c'),
  );
  const shares = daily(
    'd.day',
    sql`own join post_days d on d.shared_post_id = own.id join posts share on share.id = d.post_id`,
    canSeePost(viewer, 'share'),
  );
  return view.db.adHoc.query<EngagementDay>(sql`
    with own as (select id, created_at from posts where author_id = ${viewer.id})
    select day as date, coalesce(written.count, 0) as posts, coalesce(viewed.count, 0) as views,
      coalesce(reacted.count, 0) as reactions, coalesce(commented.count, 0) as comments,
      coalesce(shared.count, 0) as shares
    from ${calendarOf(span)}
      left join ${posts} written using (day) left join ${views} viewed using (day)
      left join ${reactions} reacted using (day) left join ${comments} commented using (day)
      left join ${shares} shared using (day)
    order by day`);
}
