import type { Signals } from '../../domain/feed/ranking.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import type { Viewer } from '../audience.ts';
import { interactionsWith, tieTo } from './sources.ts';

// A feed's candidates travel, and are kept, as bytes. As JSON they cost a sixth of the whole request.

/** A post's place in time order. The ordinal parts posts of the same millisecond. */
export type Moment = readonly [createdAtMs: number, ordinal: number];

export interface Candidates {
  /** In base64. With `hasOlder` it holds one post more than `count`. */
  readonly packed: string;
  readonly count: number;
  readonly hasOlder: boolean;
}

const TIES = ['self', 'friend', 'followed'] as const;
const AUTHOR_BYTES = 12;
const POST_BYTES = 36;
/** Postgres counts microseconds from then. */
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0);

/** The `Candidates` of up to `limit` + 1 posts: each author's tie, interactions and number of posts, and then those posts. */
export function pack(viewer: Viewer, posts: Sql, limit: Sql): Sql {
  const author = raw('chosen.author_id');
  const tie = sql`array_position(${raw(`'{${TIES}}'`)}::text[], ${tieTo(viewer, author)}) - 1`;
  const isSeen = sql`view_count > 0 and exists (select from post_views where post_id = id and member_id = ${viewer.id} offset 0)`;
  return sql`
    select encode(coalesce(string_agg(bytes, ''), ''), 'base64') as packed,
      least(coalesce(sum(posts), 0), ${limit})::integer as count, coalesce(sum(posts), 0) > ${limit} as "hasOlder"
    from (
      select count(*)::integer as posts,
        int4send(${tie}) || int4send(${interactionsWith(viewer, author)}::integer) || int4send(count(*)::integer) || string_agg(
          uuid_send(id) || timestamptz_send(created_at) || int8send(ordinal)
            || int4send(2 * engagement::integer + (${isSeen})::integer), '') as bytes
      from (${posts}) chosen group by author_id) authors`;
}

export class Candidate {
  readonly createdAtMs: number;
  readonly ordinal: number;
  readonly engagement: number;
  readonly isSeen: boolean;
  readonly tie: Signals['tie'];
  readonly interactions: number;
  readonly #bytes: DataView;
  readonly #at: number;

  constructor(bytes: DataView, authorAt: number, at: number) {
    this.#bytes = bytes;
    this.#at = at;
    this.createdAtMs =
      POSTGRES_EPOCH_MS + (bytes.getInt32(at + 16) * 2 ** 32 + bytes.getUint32(at + 20)) / 1000;
    this.ordinal = bytes.getInt32(at + 24) * 2 ** 32 + bytes.getUint32(at + 28);
    this.engagement = bytes.getInt32(at + 32) >> 1;
    this.isSeen = bytes.getInt32(at + 32) % 2 !== 0;
    this.tie = TIES[bytes.getInt32(authorAt)] as Signals['tie'];
    this.interactions = bytes.getInt32(authorAt + 4);
  }

  /** Most are never served, so it is read only when asked for. */
  get id(): string {
    const hex = Buffer.from(this.#bytes.buffer, this.#bytes.byteOffset + this.#at, 16).toString('hex');
    return [hex.slice(0, 8), hex.slice(8, 12), hex.slice(12, 16), hex.slice(16, 20), hex.slice(20)].join('-');
  }

  get moment(): Moment {
    return [this.createdAtMs, this.ordinal];
  }
}

export function newestFirst({ packed, count }: Candidates): Candidate[] {
  const { buffer, byteOffset, length } = Buffer.from(packed, 'base64');
  const bytes = new DataView(buffer, byteOffset, length);
  const candidates: Candidate[] = [];
  for (let authorAt = 0; authorAt < length; ) {
    const end = authorAt + AUTHOR_BYTES + bytes.getInt32(authorAt + 8) * POST_BYTES;
    for (let at = authorAt + AUTHOR_BYTES; at < end; at += POST_BYTES)
      candidates.push(new Candidate(bytes, authorAt, at));
    authorAt = end;
  }
  return candidates.sort((a, b) => b.createdAtMs - a.createdAtMs || b.ordinal - a.ordinal).slice(0, count);
}
