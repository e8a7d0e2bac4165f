import { REACTIONS, type Reaction } from '../../domain/posts/reaction.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import {
  canSeeMember,
  countSeenMembers,
  type View,
  type Viewer,
  type ViewLookup,
  viewerOf,
  viewLookup,
} from '../audience.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { COUNTER_OF } from './tables.ts';

export interface Reacted {
  /** One count for each of `REACTIONS`, in that order. */
  readonly reactionCounts: readonly number[];
  readonly userReaction: Reaction | null;
}

/** The columns of `Reacted`, for a post or a comment. */
export function reactionsTo(viewer: Viewer, itemAlias: string): Sql {
  const counters = REACTIONS.map((reaction) => `${itemAlias}.${COUNTER_OF[reaction]}`);
  return sql`to_json(array[${raw(counters.join(', '))}]) as "reactionCounts",
    case when ${raw(itemAlias)}.reaction_count > 0 then (
      select reaction from reactions where item_id = ${raw(itemAlias)}.id and member_id = ${viewer.id}
    ) end as "userReaction"`;
}

const countsIn = (table: string): ViewLookup<{ id: string }, Reacted> =>
  viewLookup(
    { id: 'uuid' },
    (viewer, { id }) => sql`select ${reactionsTo(viewer, 'item')} from ${raw(table)} item where id = ${id}`,
  );

/** For an item that the viewer is known to see. */
export const reactionCountsOf = { Post: countsIn('posts'), Comment: countsIn('comments') };

export interface ReactionRow {
  readonly member: MemberCard;
  readonly reaction: Reaction;
  readonly created_at: string;
}

/** For an item that the viewer is known to see. */
export function listReactions(
  view: View,
  itemId: string,
  only: Reaction | undefined,
  paging: Paging,
): Promise<Slice<ReactionRow>> {
  const viewer = viewerOf(view);
  const chosen = sql`reactions r where r.item_id = ${itemId} and r.reaction = coalesce(${only}, r.reaction)`;
  const counter = raw(only ? COUNTER_OF[only] : 'reaction_count');
  const storedIn = (table: string): Sql => sql`(select ${counter} from ${raw(table)} where id = ${itemId})`;
  return slice(view.db, paging, {
    select: sql`${cardOf(raw('r.member_id'))} as member, r.reaction, r.created_at`,
    from: sql`${chosen} and ${canSeeMember(viewer, raw('r.member_id'))}`,
    orderBy: [sql`r.ordinal`],
    total: countSeenMembers(
      viewer,
      chosen,
      raw('r.member_id'),
      sql`coalesce(${storedIn('posts')}, ${storedIn('comments')})`,
    ),
  });
}

/** Past the audience rule: a member can take a reaction back from an item that has gone out of their sight. */
export const findReactedItem = lookupOne<
  { itemId: string; memberId: string },
  { postId: string; commentId: string | null; authorId: string }
>(
  { itemId: 'uuid', memberId: 'uuid' },
  ({ itemId, memberId }) => sql`
    select coalesce(c.post_id, p.id) as "postId", c.id as "commentId", coalesce(c.author_id, p.author_id) as "authorId"
    from reactions r left join posts p on p.id = r.item_id left join comments c on c.id = r.item_id
    where r.item_id = ${itemId} and r.member_id = ${memberId} and coalesce(c.id, p.id) is not null`,
);

export const findReactionCount = lookupOne<{ postId: string }, { count: number }>(
  { postId: 'uuid' },
  ({ postId }) => sql`select reaction_count as count from posts where id = ${postId}`,
);
