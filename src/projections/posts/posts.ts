import type { Recorded } from '../../domain/events.ts';
import type { Audience } from '../../domain/posts/post.ts';
import { join, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { isCleared } from '../audience.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { Amounts, NewRow } from '../engine/table.ts';
import { authorTotals, posts, postViews, saves, TOTAL_OF } from './tables.ts';

type Placement = 'id' | 'author_id' | 'created_at' | 'ordinal';

function contentOf({
  data,
  revision,
}: Recorded<'PostCreated' | 'PostEdited'>): Omit<NewRow<typeof posts>, Placement> {
  return {
    visibility: data.visibility,
    caption: data.caption ?? '',
    hashtags: data.hashtags ?? [],
    mentioned_ids: data.mentionedIds,
    tagged_ids: data.taggedIds,
    media_ids: data.mediaIds,
    held: data.held,
    revision,
  };
}

export const isShownShare: Sql = sql`visibility in ('Public', 'Friends') and ${isCleared('posts')}`;

/** Brings a share's part in its original's count up to date. One that others cannot see must not be hinted at. */
export function recountShare(rows: Rows, postId: string, { isDeleted = false } = {}): void {
  const counts = sql`(not ${isDeleted} and not by_suspended and ${isShownShare})`;
  rows.run(sql`
    with changed as (
      update posts set is_counted_share = not is_counted_share
      where id = ${postId} and shared_post_id is not null and is_counted_share <> ${counts}
      returning shared_post_id, is_counted_share)
    update posts original set share_count = share_count + case when changed.is_counted_share then 1 else -1 end
    from changed where original.id = changed.shared_post_id`);
}

const oneMore = (visibility: Audience): Amounts<typeof authorTotals> =>
  visibility === 'Group' ? {} : { [TOTAL_OF[visibility]]: 1 };

/** Takes a post, as it stands, out of its author's totals by visibility. */
function uncount(rows: Rows, postId: string): void {
  const totals = Object.entries(TOTAL_OF).map(
    ([visibility, total]) => sql`${raw(total)} = ${raw(total)} - (p.visibility = ${visibility})::int`,
  );
  rows.run(
    sql`update author_totals set ${join(totals)} from posts p where p.id = ${postId} and member_id = p.author_id`,
  );
}

export const postHandlers: ProjectionHandlers = {
  PostCreated(event, rows) {
    const { postId, authorId, sharedPostId, visibility } = event.data;
    rows.put(posts, {
      id: postId,
      author_id: authorId,
      shared_post_id: sharedPostId,
      created_at: event.time,
      ordinal: event.ordinal,
      ...contentOf(event),
    });
    rows.tally(
      authorTotals,
      { member_id: authorId, first_post_id: postId },
      { posts: 1, ...oneMore(visibility) },
    );
    if (sharedPostId) recountShare(rows, postId);
  },
  PostEdited(event, rows) {
    const { postId, authorId, sharedPostId, visibility } = event.data;
    uncount(rows, postId);
    rows.tally(authorTotals, { member_id: authorId }, oneMore(visibility));
    rows.patch(posts, { id: postId }, { ...contentOf(event), edited_at: event.time });
    if (sharedPostId) recountShare(rows, postId);
  },
  PostDeleted({ data: { postId, authorId, sharedPostId } }, rows) {
    if (sharedPostId) recountShare(rows, postId, { isDeleted: true });
    uncount(rows, postId);
    rows.remove(posts, { id: postId });
    rows.tally(authorTotals, { member_id: authorId }, { posts: -1 });
    rows.run(sql`
      with emptied as (update comments set deleted = true, content = '' where post_id = ${postId} returning id)
      delete from reactions where item_id = any(array(select id from emptied) || ${postId}::uuid)`);
  },
  LinkPreviewed({ data: { postId, url = '', title, description, imageId } }, rows) {
    rows.patch(posts, { id: postId }, { link_preview: { url, title, description, imageId } });
  },
  PostPinned: ({ data }, rows) => rows.patch(posts, { id: data.postId }, { is_pinned: true }),
  PostUnpinned: ({ data }, rows) => rows.patch(posts, { id: data.postId }, { is_pinned: false }),
  PostViewed({ data }, rows) {
    rows.put(postViews, { post_id: data.postId, member_id: data.memberId });
    rows.increment(posts, { id: data.postId }, { view_count: 1 });
  },
  PostSaved: ({ data, ordinal }, rows) =>
    rows.put(saves, { post_id: data.postId, member_id: data.memberId, ordinal }),
  PostUnsaved: ({ data }, rows) => rows.remove(saves, { post_id: data.postId, member_id: data.memberId }),
};
