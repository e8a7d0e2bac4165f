import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { areFriends, canSeeMember, type View, type Viewer, viewerOf } from '../audience.ts';
import { isHeld } from '../moderation/newcomer-queries.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { allows, canReach, hidesFriends, shownOf } from '../privacy/audience.ts';
import type { PersonRow } from './queries.ts';

export type SuggestionRow = PersonRow & { readonly mutual_friends: number };

/** Bounds the work for a member with thousands of friends, whose newest friendships say the most anyway. */
const FRIENDS_CONSULTED = 500;
const FRIENDS_OF_EACH = 500;
const STAND_INS = 50;

/**
 * Someone with many friends shares a few with everyone. So each mutual friend, and then the candidate, is
 * divided by a power of their number of friends. `checks/suggestions.ts` chooses and measures the two powers.
 */
export const DISCOUNTS = { mutualFriend: 0.5, candidate: 0.35 } as const;

function discount(memberId: Sql, power: number): Sql {
  return sql`(select greatest(friends, 1) ^ ${-power}::float from graph_totals where member_id = ${memberId})`;
}

/** Rows of `id`, `mutual_friends` and `closeness`. That is a whole number, so that ties do not hang on rounding. */
export function friendsOfFriends(viewer: Viewer): Sql {
  return sql`(
    select theirs.friend_id as id, count(*) as mutual_friends,
      (sum(mine.weight) * ${discount(raw('theirs.friend_id'), DISCOUNTS.candidate)})::bigint as closeness
    from (
      select friend_id, (1e9 * ${discount(raw('f.friend_id'), DISCOUNTS.mutualFriend)})::integer as weight
      from friendships f
      where member_id = ${viewer.id} and ${canSeeMember(viewer, raw('f.friend_id'))} and not ${hidesFriends(raw('f.friend_id'))}
      order by ordinal desc limit ${FRIENDS_CONSULTED}
    ) mine,
    lateral (
      select friend_id from friendships where member_id = mine.friend_id order by friend_id limit ${FRIENDS_OF_EACH}
    ) theirs
    where theirs.friend_id <> ${viewer.id} and not ${areFriends(viewer.id, raw('theirs.friend_id'))}
    group by theirs.friend_id
    having ${allows(raw('theirs.friend_id'), 'isDiscoverable')} and not ${hidesFriends(raw('theirs.friend_id'))})`;
}

/** For a newcomer, in the place of `friendsOfFriends`: those with the most friends, and the first to have joined. */
function wellKnown(viewer: Viewer): Sql {
  const memberId = raw('known.id');
  return sql`(
    select id, 0 as mutual_friends, max(closeness) as closeness from (
      (select member_id as id, friends as closeness from graph_totals order by friends desc limit ${STAND_INS})
      union all (select id, 0 from members order by ordinal limit ${STAND_INS})) known
    where id <> ${viewer.id} and not ${areFriends(viewer.id, memberId)} and ${allows(memberId, 'isDiscoverable')}
    group by id)`;
}

/** Friends of friends, the likeliest first. */
export async function listSuggestions(view: View, paging: Paging): Promise<Slice<SuggestionRow>> {
  const viewer = viewerOf(view);
  const near = await listCandidates(view, paging, friendsOfFriends(viewer));
  return near.total > 0 ? near : listCandidates(view, paging, wellKnown(viewer));
}

function listCandidates(view: View, paging: Paging, candidates: Sql): Promise<Slice<SuggestionRow>> {
  const viewer = viewerOf(view);
  return slice(view.db.adHoc, paging, {
    select: sql`m.*, ${shownOf(viewer, raw('m.id'))} as shown, candidate.mutual_friends`,
    from: sql`${candidates} candidate join members m using (id)
      where ${canSeeMember(viewer, raw('m.id'))} and ${canReach(viewer, raw('m.id'), 'whoCanSendRequests')}
        and not ${isHeld(raw('m.id'))}
        and not exists (select from friend_requests where pending and from_id = ${viewer.id} and to_id = m.id)
        and not exists (select from friend_requests where pending and to_id = ${viewer.id} and from_id = m.id)`,
    orderBy: [sql`candidate.closeness`, sql`m.ordinal`],
  });
}
