import type { ScreeningStatus, TargetType } from '../../domain/moderation/moderation.ts';
import { empty, join, type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookup, lookupOne } from '../../platform/postgres/lookup.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import { screeningStatusOf, type View, type Viewer, viewLookup } from '../audience.ts';
import { ownersOf, type Table } from '../engine/table.ts';
import { allTables } from '../index.ts';
import { type MediaCard, mediaCardsOf } from '../media/card-queries.ts';

export interface Pointer {
  readonly targetType: TargetType;
  readonly targetId: string;
}

/** An item or member as moderators and screening see it: whole, whatever its audience. */
export interface Subject {
  readonly ownerId: string;
  readonly owner: MemberCard;
  readonly text: string;
  readonly media: MediaCard[] | null;
  readonly isHidden: boolean;
  /** These two are for what is screened. */
  readonly revision?: number;
  readonly screening?: ScreeningStatus;
}

/** Where one kind of content is kept. The expressions are about its row, which is named `item`. */
export interface ContentSource {
  readonly type: TargetType;
  readonly table: Table;
  audience(viewer: Viewer, alias: string): Sql;
  /** It is the viewer's, was put on something of theirs, or was sent to them. No block takes that away. */
  belongsTo?(viewer: Viewer, alias: string): Sql;
  readonly text: readonly string[];
  /** An array of media ids. */
  readonly media?: string;
  readonly isHidden?: string;
  /** A row can outlast its item. */
  readonly isGone?: string;
  /** A query for the type and id of each item that a moderator needs beside it, in reading order. */
  readonly context?: string;
}

export interface ContentQueries {
  findSubject(db: Queryable, key: { id: string }): Promise<Subject | undefined>;
  findContext(db: Queryable, key: { id: string }): Promise<Pointer[]>;
  /** The viewer may see it, or it belongs to them: they may then report it, and ask to remove it. */
  isInReach(view: View, id: string): Promise<boolean>;
  idsBy(db: Queryable, ownerId: string, limit: number): Promise<string[]>;
}

function textOfParts(type: TargetType): string[] {
  return allTables.flatMap(({ name, partOf }) =>
    partOf?.type === type && partOf.text
      ? [`(select string_agg(${partOf.text}, e'\n') from ${name} where ${partOf.column} = item.id)`]
      : [],
  );
}

export function contentQueries(source: ContentSource): ContentQueries {
  const { type, table, audience, media, isHidden = 'hidden', isGone = 'false' } = source;
  const owner = raw(ownersOf(table)[0]?.column ?? 'id');
  const items = raw(`${table.name} item where not (${isGone})`);
  const texts = [...source.text, ...textOfParts(type)].map((text) => raw(`nullif(${text}, '')`));
  const verdict =
    'held' in table.columns ? sql`, revision, ${screeningStatusOf('item')} as screening` : empty;
  const visible = viewLookup<{ id: string }, { id: string }>(
    { id: 'uuid' },
    (viewer, { id }) => sql`select id from ${items} and id = ${id}
      and (${audience(viewer, 'item')} or ${source.belongsTo?.(viewer, 'item') ?? sql`false`})`,
  );
  return {
    findSubject: lookupOne<{ id: string }, Subject>(
      { id: 'uuid' },
      ({ id }) => sql`
        select ${owner} as "ownerId", ${cardOf(sql`item.${owner}`)} as owner, concat_ws(e'\n', ${join(texts)}) as text, ${raw(isHidden)} as "isHidden",
          ${media ? mediaCardsOf(raw(media)) : sql`null::json`} as media ${verdict}
        from ${items} and id = ${id}`,
    ),
    findContext: lookup<{ id: string }, Pointer>(
      { id: 'uuid' },
      ({ id }) => sql`
        select near.* from ${raw(table.name)} item, lateral (${raw(source.context ?? 'select null, null')}) near ("targetType", "targetId")
        where item.id = ${id} and near."targetId" is not null`,
    ),
    isInReach: async (view, id) => (await visible(view, { id })).length > 0,
    async idsBy(db, ownerId, limit) {
      const rows = await db.query<{ id: string }>(
        sql`select id from ${items} and ${owner} = ${ownerId} limit ${limit}`,
      );
      return rows.map(({ id }) => id);
    },
  };
}
