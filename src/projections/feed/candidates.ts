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

const int64At = (bytes: Buffer, at: number): number =>
  bytes.readInt32BE(at) * 2 ** 32 + bytes.readUInt32BE(at + 4);

export class Candidate {
  readonly createdAtMs: number;
  readonly ordinal: number;
  readonly engagement: number;
  readonly isSeen: boolean;
  readonly tie: Signals['tie'];
  readonly interactions: number;
  readonly #bytes: Buffer;
  readonly #at: number;

  constructor(bytes: Buffer, authorAt: number, at: number) {
    this.#bytes = bytes;
    this.#at = at;
    this.createdAtMs = POSTGRES_EPOCH_MS + int64At(bytes, at + 16) / 1000;
    this.ordinal = int64At(bytes, at + 24);
    this.engagement = bytes.readInt32BE(at + 32) >> 1;
    this.isSeen = bytes.readInt32BE(at + 32) % 2 !== 0;
    this.tie = TIES[bytes.readInt32BE(authorAt)] as Signals['tie'];
    this.interactions = bytes.readInt32BE(authorAt + 4);
  }

  /** Most are never served, so it is read only when asked for. */
  get id(): string {
    const hex = this.#bytes.toString('hex', this.#at, this.#at + 16);
    return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }

  get moment(): Moment {
    return [this.createdAtMs, this.ordinal];
  }
}

export function newestFirst({ packed, count }: Candidates): Candidate[] {
  const bytes = Buffer.from(packed, 'base64');
  const candidates: Candidate[] = [];
  for (let authorAt = 0; authorAt < bytes.length; ) {
    const end = authorAt + AUTHOR_BYTES + bytes.readInt32BE(authorAt + 8) * POST_BYTES;
    for (let at = authorAt + AUTHOR_BYTES; at < end; at += POST_BYTES)
      candidates.push(new Candidate(bytes, authorAt, at));
    authorAt = end;
  }
  return candidates.sort((a, b) => b.createdAtMs - a.createdAtMs || b.ordinal - a.ordinal).slice(0, count);
}
