import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardOf } from '../accounts/queries.ts';
import { areFriends, canSeeInThread, canSeeMember, type View, type Viewer, viewLookup } from '../audience.ts';
import { hasMuted } from '../mutes/audience.ts';
import { type CommentRow, commentColumns, responsesToComment } from './comment-queries.ts';
import type { PostRow } from './post-queries.ts';
import type { ReactionRow } from './reaction-queries.ts';

const COMMENTS_SHOWN = raw('2');
const REACTORS_SHOWN = raw('3');
const NEWEST_CONSULTED = raw('50');
const FRIENDS_CONSULTED = raw('300');

/** The newest of a post's responses; and if there are more than those, what the viewer's friends added too. */
function candidates(viewer: Viewer, responses: Sql, memberId: Sql, count: Sql): Sql {
  return sql`(
    (select * from ${responses} order by ordinal desc limit ${NEWEST_CONSULTED})
    union
    select theirs.* from (
      select friend_id from friendships where member_id = ${viewer.id} and ${count} > ${NEWEST_CONSULTED}
      order by ordinal desc limit ${FRIENDS_CONSULTED}) friend,
    lateral (select * from ${responses} and ${memberId} = friend.friend_id limit ${COMMENTS_SHOWN}) theirs)`;
}

const topComments = viewLookup<{ ids: readonly string[] }, CommentRow>(
  { ids: 'uuid[]' },
  (viewer, { ids }) => {
    const author = raw('c.author_id');
    const all = sql`comments c where c.post_id = p.id and c.parent_id is null`;
    return sql`
    select ${commentColumns(viewer)} from posts p, lateral (
      select c.*, ${areFriends(viewer.id, author)} as is_friend, ${responsesToComment} as responses
      from ${candidates(viewer, all, author, raw('p.comment_count'))} c
      where ${canSeeInThread(viewer, 'c')} and not ${hasMuted(viewer, author)}
      order by is_friend desc, responses desc, ordinal desc limit ${COMMENTS_SHOWN}) c
    where p.id = any(${ids}) and p.comment_count > 0 order by is_friend desc, responses desc, c.ordinal desc`;
  },
);

type Reactor = Omit<ReactionRow, 'created_at'> & { readonly postId: string };

const topReactors = viewLookup<{ ids: readonly string[] }, Reactor>({ ids: 'uuid[]' }, (viewer, { ids }) => {
  const member = raw('r.member_id');
  return sql`
    select p.id as "postId", ${cardOf(member)} as member, r.reaction from posts p, lateral (
      select r.*, ${areFriends(viewer.id, member)} as is_friend
      from ${candidates(viewer, sql`reactions r where r.item_id = p.id`, member, raw('p.reaction_count'))} r
      where ${canSeeMember(viewer, member)}
      order by is_friend desc, ordinal desc limit ${REACTORS_SHOWN}) r
    where p.id = any(${ids}) and p.reaction_count > 0 order by is_friend desc, r.ordinal desc`;
});

export interface Previews {
  readonly comments: readonly CommentRow[];
  readonly reactors: readonly Reactor[];
}

/** For posts that the viewer is known to see. Friends come first. */
export async function loadPreviews(view: View, posts: readonly PostRow[]): Promise<Previews> {
  const ids = posts.map(({ id }) => id);
  const [comments, reactors] = await Promise.all([topComments(view, { ids }), topReactors(view, { ids })]);
  return { comments, reactors };
}
