import { type Database, type Sql, sql } from '../../platform/postgres/database.ts';
import { canSeePost, type Viewer } from '../audience.ts';
import { canSeeBlog } from './audience.ts';

// Ids are spread evenly, so their first four digits cut each table into slices that its primary key can
// read in turn. Unlike a page number, a range of slices means the same however the table changes.

export const SECTIONS = ['posts', 'blogs'] as const;
export type Section = (typeof SECTIONS)[number];

export const SLICES = 0x10000;

/** From the slice `start`, up to but without the slice `end`. */
export interface Part {
  readonly section: Section;
  readonly start: number;
  readonly end: number;
}

export interface Page {
  readonly id: string;
  /** The last segment of its address. */
  readonly name: string;
  readonly changedAt: string;
}

const anyone: Viewer = { id: sql`null::uuid`, now: sql`null::timestamptz` };

const PUBLIC_PAGES: Record<Section, Sql> = {
  posts: sql`(
    select id, id::text as name, coalesce(edited_at, created_at) as "changedAt"
    from posts p where ${canSeePost(anyone, 'p')})`,
  blogs: sql`(select id, slug as name, updated_at as "changedAt" from blogs b where ${canSeeBlog(anyone, 'b')})`,
};

export interface SliceSize {
  readonly slice: number;
  readonly pages: number;
}

/** Of the slices that hold any public page, in order. It reads the whole table. */
export function sliceSizes(db: Database, section: Section): Promise<SliceSize[]> {
  return db.adHoc.query<SliceSize>(sql`
    select get_byte(uuid_send(id), 0) * 256 + get_byte(uuid_send(id), 1) as slice, count(*) as pages
    from ${PUBLIC_PAGES[section]} page group by 1 order by 1`);
}

const idIn = (slice: number, filler: '0' | 'f'): string =>
  slice.toString(16).padStart(4, '0').padEnd(32, filler);

const PAGES_AT_A_TIME = 1000;

/** The public pages of a part as they are now, a batch at a time, and no more than `most` in all. */
export async function* pagesOf(
  db: Database,
  { section, start, end }: Part,
  most: number,
): AsyncGenerator<Page[]> {
  let after: string | undefined = idIn(start, '0');
  for (let left = most; after && left > 0; left -= PAGES_AT_A_TIME) {
    const pages: Page[] = await db.query<Page>(sql`
      select * from ${PUBLIC_PAGES[section]} page where id > ${after} and id <= ${idIn(end - 1, 'f')}
      order by id limit ${Math.min(left, PAGES_AT_A_TIME)}`);
    yield pages;
    after = pages[PAGES_AT_A_TIME - 1]?.id;
  }
}
