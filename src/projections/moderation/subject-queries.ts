import type { ScreeningStatus } from '../../domain/moderation.ts';
import { type Queryable, raw, type Sql, sql } from '../../platform/database.ts';
import { lookupOne } from '../../platform/lookup.ts';
import { screeningStatusOf } from '../audience.ts';
import { type MediaCard, mediaCardsOf } from '../media/card-queries.ts';

/** An item or member as moderators and screening see it: whole, whatever its audience. */
export interface Subject {
  readonly ownerId: string;
  readonly text: string;
  readonly media: MediaCard[] | null;
  readonly isHidden: boolean;
  /** These two are for what is screened. */
  readonly revision?: number;
  readonly screening?: ScreeningStatus;
}

export type FindSubject = (db: Queryable, key: { id: string }) => Promise<Subject | undefined>;

export function subjectLookup(select: (id: Sql) => Sql): FindSubject {
  return lookupOne<{ id: string }, Subject>({ id: 'uuid' }, ({ id }) => select(id));
}

export const findPostSubject: FindSubject = subjectLookup(
  (id) => sql`
    select author_id as "ownerId", caption as text, ${mediaCardsOf(raw('p.media_ids'))} as media, hidden as "isHidden",
      revision, ${screeningStatusOf('p')} as screening
    from posts p where id = ${id}`,
);

export const findCommentSubject: FindSubject = subjectLookup(
  (id) => sql`
    select author_id as "ownerId", content as text, null as media, hidden as "isHidden"
    from comments where id = ${id} and not deleted`,
);

export const findStorySubject: FindSubject = subjectLookup(
  (id) => sql`
    select author_id as "ownerId", concat_ws(e'\\n', nullif(content, ''), nullif(caption, '')) as text,
      ${mediaCardsOf(raw('array[s.media_id]'))} as media, hidden as "isHidden", revision, ${screeningStatusOf('s')} as screening
    from stories s where id = ${id}`,
);

export const findMemberSubject: FindSubject = subjectLookup(
  (id) => sql`
    select id as "ownerId", concat_ws(e'\\n', full_name, bio) as text,
      ${mediaCardsOf(raw('array[m.avatar_id, m.wallpaper_id]'))} as media, suspended as "isHidden"
    from members m where id = ${id} and not closed`,
);
