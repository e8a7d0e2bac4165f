import type { Audience } from '../../domain/posts/post.ts';
import { type Database, onlyRow, raw, sql } from '../../platform/postgres/database.ts';
import { isTakenDown, screeningStatusOf } from '../audience.ts';
import { isPublishedBlog } from '../blogs/audience.ts';
import { calendarOf, isWithin, type Span } from './period-queries.ts';

// For admins. These count past the audience rule, so they give numbers only: never a member or an item.

export const ACTIVITIES = [
  'registrations',
  'closures',
  'friendships',
  'posts',
  'shares',
  'comments',
  'reactions',
  'views',
  'stories',
  'messages',
  'calls',
  'blogs',
  'reports',
  'groups',
  'events',
] as const;
export type Activity = (typeof ACTIVITIES)[number];

export type ActivityDay = { readonly date: string; readonly activeUsers: number } & Record<Activity, number>;

export function activityByDay(db: Database, span: Span): Promise<ActivityDay[]> {
  const counts = ACTIVITIES.map((activity) => `coalesce(${activity}, 0) as ${activity}`).join(', ');
  return db.adHoc.query<ActivityDay>(sql`
    select day as date, ${raw(counts)}, coalesce(active.count, 0) as "activeUsers"
    from ${calendarOf(span)} left join daily_activity using (day) left join (
      select day, count(*) from member_days where ${isWithin(span, raw('day'))} group by day) active using (day)
    order by day`);
}

/** Each member counts once, however many days they came. */
export async function countActiveUsers(db: Database, span: Span): Promise<number> {
  const { count } = await onlyRow<{ count: number }>(
    db.adHoc,
    sql`select count(distinct member_id) from member_days where ${isWithin(span, raw('day'))}`,
  );
  return count;
}

export const STANDING = [
  'users',
  'suspendedUsers',
  'friendships',
  'posts',
  'comments',
  'publishedBlogs',
  'groups',
  'groupMemberships',
  'events',
  'openReports',
  'openAlerts',
] as const;

export function countStanding(db: Database): Promise<Record<(typeof STANDING)[number], number>> {
  return onlyRow(
    db.adHoc,
    sql`select
      (select count(*) from members where not closed) as users,
      (select count(*) from members where suspended and not closed) as "suspendedUsers",
      (select count(*) / 2 from friendships) as friendships,
      (select count(*) from posts) as posts,
      (select count(*) from comments where not deleted) as comments,
      (select count(*) from blogs b where ${isPublishedBlog('b')}) as "publishedBlogs",
      (select count(*) from groups) as groups,
      (select coalesce(sum(members_count), 0) from groups) as "groupMemberships",
      (select count(*) from calendar_events where not cancelled) as events,
      (select count(*) from moderation_cases where has_report and closed_at is null) as "openReports",
      (select count(*) from moderation_cases where has_alert and closed_at is null) as "openAlerts"`,
  );
}

export const POST_KINDS = ['total', 'shares', 'withMedia', 'awaitingScreening', 'takenDown'] as const;
export type PostCounts = Record<(typeof POST_KINDS)[number], number> & {
  readonly byVisibility: Record<Audience, number>;
};

export function countPosts(db: Database): Promise<PostCounts> {
  return onlyRow(
    db.adHoc,
    sql`select count(*) as total, count(shared_post_id) as shares,
      count(*) filter (where media_ids <> '{}') as "withMedia",
      count(*) filter (where ${screeningStatusOf('p')} = 'Pending') as "awaitingScreening",
      count(*) filter (where ${isTakenDown('p')}) as "takenDown",
      json_build_object(
        'Public', count(*) filter (where visibility = 'Public'),
        'Friends', count(*) filter (where visibility = 'Friends'),
        'Group', count(*) filter (where visibility = 'Group'),
        'OnlyMe', count(*) filter (where visibility = 'OnlyMe')) as "byVisibility"
      from posts p`,
  );
}
