import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookup, lookupOne } from '../../platform/postgres/lookup.ts';
import { areFriends, isCleared } from '../audience.ts';
import { awaitsApproval, MODERATOR_RANK } from './audience.ts';
import { BY_GROUP } from './tables.ts';

// For commands and jobs, past the audience rule.

async function ids(db: Queryable, statement: Sql): Promise<string[]> {
  return (await db.query<{ id: string }>(statement)).map(({ id }) => id);
}

export const findAnyGroup = lookupOne<{ id: string }, { owner_id: string }>(
  { id: 'uuid' },
  ({ id }) => sql`select owner_id from groups where id = ${id}`,
);

export const countGroupsOf = lookupOne<{ memberId: string }, { count: number }>(
  { memberId: 'uuid' },
  ({ memberId }) =>
    sql`select count(*) from memberships where member_id = ${memberId} and status in ('Member', 'Requested')`,
);

export function groupIdsOf(db: Queryable, memberId: string, limit: number): Promise<string[]> {
  return ids(db, sql`select group_id as id from memberships where member_id = ${memberId} limit ${limit}`);
}

export function postIdsIn(db: Queryable, groupId: string, limit: number): Promise<string[]> {
  return ids(db, sql`select post_id as id from group_posts where group_id = ${groupId} limit ${limit}`);
}

/** The longest-standing member of the highest role. One who is suspended comes last. */
export async function findHeir(db: Queryable, groupId: string): Promise<string | undefined> {
  const [heirId] = await ids(
    db,
    sql`select m.member_id as id from memberships m join members account on account.id = m.member_id
      where m.group_id = ${groupId} and m.status = 'Member' and ${raw(BY_GROUP)} and not account.closed
      order by account.suspended, m.rank desc, m.ordinal limit 1`,
  );
  return heirId;
}

const MOST_MODERATORS_TOLD = raw('100');

export const listeningModerators = lookup<{ groupId: string }, { id: string }>(
  { groupId: 'uuid' },
  ({ groupId }) => sql`
    select member_id as id from memberships
    where group_id = ${groupId} and status = 'Member' and rank >= ${MODERATOR_RANK} and notifications <> 'Off'
    order by rank desc limit ${MOST_MODERATORS_TOLD}`,
);

export interface Listener {
  readonly id: string;
  readonly rank: number;
  readonly ordinal: number;
  readonly wantsIt: boolean;
}

/**
 * The next of those who were in the group when a post was written. There are none while it is not on show.
 * Those whom it names or shares are told in person instead.
 */
export function listenersOf(
  db: Queryable,
  postId: string,
  after: Pick<Listener, 'rank' | 'ordinal'>,
  limit: number,
): Promise<Listener[]> {
  return db.query(sql`
    select m.* from group_posts gp join posts p on p.id = gp.post_id, lateral (
      select m.member_id as id, m.rank, m.ordinal, m.ordinal < gp.ordinal and (m.notifications = 'All'
        or (m.notifications = 'Friends' and ${areFriends(raw('m.member_id'), raw('gp.author_id'))}))
        and m.member_id <> all(p.mentioned_ids || p.tagged_ids)
        and m.member_id is distinct from (select author_id from posts where id = p.shared_post_id) as "wantsIt"
      from memberships m
      where m.group_id = gp.group_id and m.status = 'Member' and ${raw(BY_GROUP)}
        and (m.rank, m.ordinal) > (${after.rank}::integer, ${after.ordinal}::bigint)
      order by m.rank, m.ordinal limit ${limit}) m
    where gp.post_id = ${postId} and not ${awaitsApproval('gp')} and ${isCleared('p')}
    order by m.rank, m.ordinal`);
}
