import { raw, sql } from '../../platform/postgres/database.ts';
import { canSeeMember, type View, viewLookup } from '../audience.ts';
import { allows } from '../privacy/audience.ts';

const visibleFriends = viewLookup<object, { ids: string[] }>(
  {},
  (viewer) => sql`
    select array(select friend_id from friendships f
      where f.member_id = ${viewer.id} and ${canSeeMember(viewer, raw('f.friend_id'))}) as ids`,
);

export async function visibleFriendIds(view: View): Promise<string[]> {
  return (await visibleFriends(view, {}))[0]?.ids ?? [];
}

const onlineMembers = viewLookup<{ ids: readonly string[] }, { id: string }>(
  { ids: 'uuid[]' },
  (viewer, { ids }) => sql`
    select id from members m
    where id = any(${ids}) and online_until > ${viewer.now} and ${canSeeMember(viewer, raw('m.id'))}
      and ${allows(raw('m.id'), 'showOnlineStatus')} order by id`,
);

export async function onlineAmong(view: View, ids: readonly string[]): Promise<string[]> {
  return (await onlineMembers(view, { ids })).map(({ id }) => id);
}
