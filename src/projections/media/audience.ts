import type { Use } from '../../domain/media.ts';
import { join, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import {
  canSeeComment,
  canSeeEvent,
  canSeeMember,
  canSeePost,
  canSeeStory,
  isTakenDown,
  type Viewer,
} from '../audience.ts';
import { canSeeBlogFile } from '../blogs/audience.ts';
import { canSeeMessageFile } from '../chat/audience.ts';
import { canFindGroup } from '../groups/audience.ts';
import type { HolderRule } from './holder-rule.ts';

const picture =
  (column: string): HolderRule =>
  (viewer, { id, itemId }) =>
    sql`exists (
    select from members m where m.id = ${itemId} and m.${raw(column)} = ${id} and ${canSeeMember(viewer, itemId)})`;

const cover =
  (table: string, canSee: (viewer: Viewer, alias: string) => Sql): HolderRule =>
  (viewer, { id, itemId }) =>
    sql`exists (
    select from ${raw(table)} covered
    where covered.id = ${itemId} and covered.cover_id = ${id} and not covered.hidden and ${canSee(viewer, 'covered')})`;

const ofPost =
  (isShown: (id: Sql) => Sql): HolderRule =>
  (viewer, { id, itemId }) =>
    sql`exists (
    select from posts p where p.id = ${itemId} and ${isShown(id)} and ${canSeePost(viewer, 'p')} and not ${isTakenDown('p')})`;

// What moderation has taken down stays readable to its author, but its files go dark for them too.
const RULES: Record<Use, HolderRule> = {
  Post: ofPost((id) => sql`${id} = any(p.media_ids)`),
  LinkPreview: ofPost((id) => sql`${id} = (p.link_preview ->> 'imageId')::uuid`),
  Comment: (viewer, { id, itemId }) => sql`exists (
    select from comments c where c.id = ${itemId} and ${id} = any(c.media_ids) and ${canSeeComment(viewer, 'c')})`,
  Story: (viewer, { itemId }) => sql`exists (
    select from stories s where s.id = ${itemId} and ${canSeeStory(viewer, 's')} and not ${isTakenDown('s')})`,
  Message: canSeeMessageFile,
  Blog: canSeeBlogFile,
  Group: cover('groups', canFindGroup),
  Event: cover('calendar_events', canSeeEvent),
  Avatar: picture('avatar_id'),
  Wallpaper: picture('wallpaper_id'),
  Library: (viewer, { itemId }) => sql`${itemId} = ${viewer.id}`,
  Evidence: () => sql`false`,
};

export function canSeeMedia(viewer: Viewer, mediaAlias: string): Sql {
  const file = { id: raw(`${mediaAlias}.id`), itemId: raw(`${mediaAlias}.item_id`) };
  const cases = Object.entries(RULES).map(
    ([use, rule]) => sql`when ${raw(`'${use}'`)} then ${rule(viewer, file)}`,
  );
  // A signed address needs no session, so nothing else notices that its holder has been suspended or has left.
  const holderIsPresent = canSeeMember(viewer, viewer.id);
  return sql`(${holderIsPresent} and case ${raw(mediaAlias)}.use ${join(cases, ' ')} end)`;
}
