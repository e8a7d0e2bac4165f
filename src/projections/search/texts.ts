import type { Recorded } from '../../domain/events.ts';
import { canonicalTag } from '../../domain/posts/tags.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { NewRow, Row } from '../engine/table.ts';
import { type Document, documentVector, type Lexemes, lexemesOf } from './lexemes.ts';
import { postTags, type SegmentedTable, searchBlogs, searchPosts, searchSerials } from './tables.ts';

type Serials = Map<string, number>;
type PostVersion = Omit<NewRow<typeof searchPosts>, 'id' | 'author_id'>;

function documentIn({ type, data }: Recorded): Document | undefined {
  if (type === 'PostCreated' || type === 'PostEdited')
    return { body: data.caption ?? '', tags: data.hashtags ?? [] };
  if (type !== 'BlogWritten') return undefined;
  const { title, summary = '', content = '', tags = [] } = data;
  return { title, body: `${summary} ${content}`, tags };
}

/** By the id of the event. */
async function readLexemes(events: readonly Recorded[]): Promise<Map<string, Lexemes>> {
  const lexemes = new Map<string, Lexemes>();
  for (const event of events) {
    const document = documentIn(event);
    if (document) lexemes.set(event.id, await lexemesOf(document));
  }
  return lexemes;
}

async function readSerials(tx: Queryable): Promise<Serials> {
  const rows = await tx.query<Row<typeof searchSerials>>(sql`select name, serial from search_serials`);
  return new Map(rows.map(({ name, serial }) => [name, serial]));
}

const tagsOf = ({ data }: Recorded<'PostCreated' | 'PostEdited'>): string[] => [
  ...new Set(data.hashtags?.map(canonicalTag)),
];

export async function textHandlers(events: readonly Recorded[], tx: Queryable): Promise<ProjectionHandlers> {
  const lexemes = await readLexemes(events);
  const serials: Serials = lexemes.size > 0 ? await readSerials(tx) : new Map();

  /** An edited text moves to the newest segment. */
  function addToIndex(
    rows: Rows,
    { name }: SegmentedTable,
    eventId: string,
  ): { serial: number; words: string } {
    const serial = (serials.get(name) ?? 0) + 1;
    serials.set(name, serial);
    rows.put(searchSerials, { name, serial });
    return { serial, words: documentVector(serial, lexemes.get(eventId) as Lexemes) };
  }

  function versionOf(
    { id, data, revision }: Recorded<'PostCreated' | 'PostEdited'>,
    rows: Rows,
  ): PostVersion {
    const { visibility, held, hashtags = [] } = data;
    return {
      visibility,
      held,
      revision,
      hashtags,
      ...addToIndex(rows, searchPosts, id),
    };
  }

  return {
    PostCreated(event, rows) {
      const { data, time, ordinal, revision } = event;
      const origin = { id: data.postId, author_id: data.authorId, shared_post_id: data.sharedPostId };
      rows.put(searchPosts, { ...origin, ...versionOf(event, rows) });
      const imported = event.metadata.importedAt !== undefined;
      for (const tag of tagsOf(event))
        rows.put(postTags, { post_id: data.postId, tag, used_at: time, ordinal, revision, imported });
    },
    PostEdited(event, rows) {
      const { data, time, ordinal, revision } = event;
      const tags = tagsOf(event);
      rows.patch(searchPosts, { id: data.postId }, versionOf(event, rows));
      rows.run(sql`
        with dropped as (delete from post_tags where post_id = ${data.postId} and tag <> all(${tags}::text[]))
        insert into post_tags (post_id, tag, used_at, ordinal, revision)
        select ${data.postId}, unnest(${tags}::text[]), ${time}, ${ordinal}, ${revision}
        on conflict (post_id, tag) do update set revision = excluded.revision`);
    },
    PostDeleted({ data }, rows) {
      rows.remove(searchPosts, { id: data.postId });
      rows.run(sql`delete from post_tags where post_id = ${data.postId}`);
    },
    BlogWritten({ id, data: { blogId, authorId }, time }, rows) {
      const place = addToIndex(rows, searchBlogs, id);
      rows.put(searchBlogs, { id: blogId, author_id: authorId, updated_at: time, ...place });
    },
    BlogDeleted: ({ data }, rows) => rows.remove(searchBlogs, { id: data.blogId }),
  };
}
