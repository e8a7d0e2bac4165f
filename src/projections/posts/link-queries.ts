import type { Preview } from '../../domain/posts/link-preview.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';

// For the job that makes previews, and so past the audience rule. A preview holds only what its page tells anyone.

export const findLinkSource = lookupOne<{ postId: string }, { caption: string; preview: Preview | null }>(
  { postId: 'uuid' },
  ({ postId }) => sql`select caption, link_preview as preview from posts where id = ${postId}`,
);

export async function findPreviewOf(db: Queryable, url: string): Promise<Preview | undefined> {
  const [post] = await db.query<{ link_preview: Preview }>(sql`
    select link_preview from posts where link_preview is not null and md5(link_preview ->> 'url') = md5(${url}) limit 1`);
  return post?.link_preview;
}
