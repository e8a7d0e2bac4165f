import type { Recorded } from '../../domain/events.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { dayOf } from './period-queries.ts';
import type { Activity } from './site-queries.ts';
import { dailyActivity, memberDays, postDays, viewDays } from './tables.ts';

/** Tallies of one row merge, so a whole batch of events costs one change for each day in it. */
function count(rows: Rows, time: string, activity: Activity): void {
  rows.tally(dailyActivity, { day: dayOf(time) }, { [activity]: 1 });
}

const counting =
  (activity: Activity) =>
  ({ time }: Recorded, rows: Rows): void =>
    count(rows, time, activity);

function markActive({ data, time }: Recorded<'MemberRegistered' | 'MemberSeen'>, rows: Rows): void {
  rows.put(memberDays, { day: dayOf(time), member_id: data.memberId });
}

const handlers: ProjectionHandlers = {
  MemberRegistered(event, rows) {
    count(rows, event.time, 'registrations');
    markActive(event, rows);
  },
  MemberSeen: markActive,
  PostCreated({ data: { postId, sharedPostId }, time }, rows) {
    count(rows, time, sharedPostId ? 'shares' : 'posts');
    rows.put(postDays, { day: dayOf(time), post_id: postId, shared_post_id: sharedPostId });
  },
  PostViewed({ data, time }, rows) {
    count(rows, time, 'views');
    rows.put(viewDays, { post_id: data.postId, member_id: data.memberId, day: dayOf(time) });
  },
  ReactionAdded({ data, time }, rows) {
    if (!data.replaces) count(rows, time, 'reactions');
  },
  BlogWritten({ revision, time }, rows) {
    if (revision === 0) count(rows, time, 'blogs');
  },
  AccountClosed: counting('closures'),
  FriendRequestAccepted: counting('friendships'),
  CommentAdded: counting('comments'),
  StoryCreated: counting('stories'),
  MessageSent: counting('messages'),
  CallStarted: counting('calls'),
  CommunityGroupCreated: counting('groups'),
  CalendarEventCreated: counting('events'),
  ReportFiled: counting('reports'),
};

export const analyticsProjection: Projection = {
  name: 'analytics',
  version: 1,
  tables: [dailyActivity, memberDays, postDays, viewDays],
  on: [handlers],
};
