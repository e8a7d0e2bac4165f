import type { StaffRole } from '../../domain/accounts/roles.ts';
import { found } from '../../domain/refusal.ts';
import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { canSeeMember, type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type Circle, countCircle } from '../friendships/circles.ts';
import { type Standing, standingWith } from '../friendships/standing-queries.ts';
import { countProfilePosts } from '../posts/count-queries.ts';
import { canSeeFriendsOf, type Shown, shownOf } from '../privacy/audience.ts';
import type { members } from './tables.ts';

export type MemberRow = Row<typeof members>;

/** What is shown of a member beside the things that they make. */
export interface MemberCard {
  readonly id: string;
  readonly fullName: string;
  readonly username: string;
  readonly avatarId: string | null;
}

export function cardOfRow({ id, full_name, username, avatar_id }: MemberRow): MemberCard {
  return { id, fullName: full_name, username, avatarId: avatar_id };
}

export function cardFrom(memberAlias: string): Sql {
  const member = raw(memberAlias);
  return sql`json_build_object('id', ${member}.id, 'fullName', ${member}.full_name, 'username', ${member}.username,
    'avatarId', ${member}.avatar_id)`;
}

export function cardOf(memberId: Sql): Sql {
  return sql`(select ${cardFrom('card')} from members card where card.id = ${memberId})`;
}

/** Those of the members that the viewer may see, in the order given; null if there are none. */
export function cardsOf(viewer: Viewer, memberIds: Sql): Sql {
  return sql`case when ${memberIds} <> '{}' then (
    select json_agg(${cardFrom('card')} order by array_position(${memberIds}, card.id)) from members card
    where card.id = any(${memberIds}) and ${canSeeMember(viewer, raw('card.id'))}) end`;
}

const visibleMembers = viewLookup<{ ids: readonly string[] }, MemberRow>(
  { ids: 'uuid[]' },
  (viewer, { ids }) =>
    sql`select * from members m where id = any(${ids}) and ${canSeeMember(viewer, raw('m.id'))}`,
);

export function findMembers(view: View, ids: readonly string[]): Promise<MemberRow[]> {
  return ids.length === 0 ? Promise.resolve([]) : visibleMembers(view, { ids });
}

export async function requireMember(view: View, id: string): Promise<MemberRow> {
  return found((await findMembers(view, [id]))[0], 'Member');
}

const namedMembers = viewLookup<{ usernames: readonly string[] }, { id: string }>(
  { usernames: 'text[]' },
  (viewer, { usernames }) => sql`
    select id from members m where lower(username) = any(${usernames}) and ${canSeeMember(viewer, raw('m.id'))}
    order by array_position(${usernames}, lower(username))`,
);

/** The usernames must be in lower case. */
export async function idsOfUsernames(view: View, usernames: readonly string[]): Promise<string[]> {
  return usernames.length === 0 ? [] : (await namedMembers(view, { usernames })).map(({ id }) => id);
}

export interface ProfileRow extends MemberRow, Standing {
  readonly shown: Shown;
  readonly can_see_friends: boolean;
  readonly friends_count: number;
  readonly followers_count: number;
  readonly following_count: number;
  readonly posts_count: number;
}

export async function requireProfile(view: View, id: string): Promise<ProfileRow> {
  const viewer = viewerOf(view);
  const count = (circle: Circle): Sql => countCircle(viewer, raw('m.id'), circle);
  const [profile] = await view.db.query<ProfileRow>(sql`
    select m.*, ${shownOf(viewer, raw('m.id'))} as shown, ${standingWith(viewer, raw('m.id'))},
      ${canSeeFriendsOf(viewer, raw('m.id'))} as can_see_friends,
      ${count('friends')} as friends_count,
      ${count('followers')} as followers_count,
      ${count('following')} as following_count,
      ${countProfilePosts(viewer, raw('m.id'))} as posts_count
    from members m where m.id = ${id} and ${canSeeMember(viewer, raw('m.id'))}`);
  return found(profile, 'Member');
}

const isAdmin = (memberId: Sql): Sql =>
  sql`exists (select from member_roles r where r.member_id = ${memberId} and r.role = 'Admin')`;

/**
 * Who is behind a session, if it is still open and they may use it. An impersonation has no staff role,
 * and holds only while its admin is one and its member is not.
 */
export const findOpenSession = lookupOne<
  { sessionId: string },
  { roles: StaffRole[]; impersonatorId: string | null; expiresAt: string }
>(
  { sessionId: 'uuid' },
  ({ sessionId }) => sql`
    select admin.id as "impersonatorId", s.expires_at as "expiresAt",
      array(select role from member_roles r where r.member_id = m.id and admin.id is null order by role) as roles
    from vault_sessions s join members m on m.id = s.member_id
    left join lateral (
      select a.id from vault_sessions own join members a on a.id = own.member_id
      where s.admin_session_id is not null and own.id = s.admin_session_id
        and not a.suspended and ${isAdmin(raw('a.id'))} and not ${isAdmin(raw('m.id'))}
      limit 1) admin on true
    where s.id = ${sessionId} and not m.suspended and (s.admin_session_id is null or admin.id is not null)`,
);

export async function hasMembers(db: Queryable): Promise<boolean> {
  return (await db.query(sql`select from members limit 1`)).length > 0;
}

export async function hasAccount(db: Queryable, memberId: string): Promise<boolean> {
  return (await db.query(sql`select from members where id = ${memberId} and not closed`)).length > 0;
}

/** Where to write to a member, unless they are suspended or gone. */
export const findAddressee = lookupOne<{ id: string }, MemberRow>(
  { id: 'uuid' },
  ({ id }) => sql`select * from members where id = ${id} and not suspended`,
);

export async function adminIds(db: Queryable): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    sql`select member_id as id from member_roles where role = 'Admin'`,
  );
  return rows.map(({ id }) => id);
}
