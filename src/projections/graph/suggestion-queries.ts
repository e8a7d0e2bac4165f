import { raw, sql } from '../../platform/database.ts';
import { areFriends, canSeeMember, type View, viewerOf } from '../audience.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import type { PersonRow } from './queries.ts';

export type SuggestionRow = PersonRow & { readonly mutual_friends: number };

/** Bounds the work for a member with thousands of friends, whose newest friendships say the most anyway. */
const FRIENDS_CONSULTED = 500;
const FRIENDS_OF_EACH = 500;

/** Friends of friends, by how many friends they share with the viewer. */
export function listSuggestions(view: View, paging: Paging): Promise<Slice<SuggestionRow>> {
  const viewer = viewerOf(view);
  return slice(view.db.adHoc, paging, {
    select: sql`m.*, false as is_friend, candidate.mutual_friends`,
    from: sql`(
        select theirs.friend_id as id, count(*) as mutual_friends
        from (
          select friend_id from friendships f
          where member_id = ${viewer.id} and ${canSeeMember(viewer, raw('f.friend_id'))}
          order by ordinal desc limit ${FRIENDS_CONSULTED}
        ) mine,
        lateral (
          select friend_id from friendships where member_id = mine.friend_id order by friend_id limit ${FRIENDS_OF_EACH}
        ) theirs
        group by theirs.friend_id
      ) candidate join members m using (id)
      where m.id <> ${viewer.id} and not ${areFriends(viewer.id, raw('m.id'))} and ${canSeeMember(viewer, raw('m.id'))}
        and not exists (select from friend_requests where pending and from_id = ${viewer.id} and to_id = m.id)
        and not exists (select from friend_requests where pending and to_id = ${viewer.id} and from_id = m.id)`,
    orderBy: [sql`candidate.mutual_friends`, sql`m.ordinal`],
  });
}
