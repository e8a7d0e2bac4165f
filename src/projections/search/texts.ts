import type { Recorded } from '../../domain/events.ts';
import { canonicalTag } from '../../domain/posts/tags.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { NewRow, Row } from '../engine/table.ts';
import { type Document, documentVector } from './lexemes.ts';
import { postTags, type SegmentedTable, searchBlogs, searchPosts, searchSerials } from './tables.ts';

type Serials = Map<string, number>;
type PostVersion = Omit<NewRow<typeof searchPosts>, 'id' | 'author_id'>;

const INDEXED_EVENTS = new Set(['PostCreated', 'PostEdited', 'BlogWritten']);

export async function readSerials(events: readonly Recorded[], tx: Queryable): Promise<Serials> {
  if (!events.some(({ type }) => INDEXED_EVENTS.has(type))) return new Map();
  const rows = await tx.query<Row<typeof searchSerials>>(sql`select name, serial from search_serials`);
  return new Map(rows.map(({ name, serial }) => [name, serial]));
}

const tagsOf = ({ data }: Recorded<'PostCreated' | 'PostEdited'>): string[] => [
  ...new Set(data.hashtags?.map(canonicalTag)),
];

export function textHandlers(serials: Serials): ProjectionHandlers {
  /** An edited text moves to the newest segment. */
  function addToIndex(
    rows: Rows,
    { name }: SegmentedTable,
    document: Document,
  ): { serial: number; words: string } {
    const serial = (serials.get(name) ?? 0) + 1;
    serials.set(name, serial);
    rows.put(searchSerials, { name, serial });
    return { serial, words: documentVector(serial, document) };
  }

  function versionOf({ data, revision }: Recorded<'PostCreated' | 'PostEdited'>, rows: Rows): PostVersion {
    const { visibility, held, caption = '', hashtags = [] } = data;
    return {
      visibility,
      held,
      revision,
      hashtags,
      ...addToIndex(rows, searchPosts, { body: caption, tags: hashtags }),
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
    BlogWritten({ data, time }, rows) {
      const { blogId, authorId, title, summary = '', content = '', tags = [] } = data;
      const place = addToIndex(rows, searchBlogs, { title, body: `${summary} ${content}`, tags });
      rows.put(searchBlogs, { id: blogId, author_id: authorId, updated_at: time, ...place });
    },
    BlogDeleted: ({ data }, rows) => rows.remove(searchBlogs, { id: data.blogId }),
  };
}
