import { z } from 'zod';
import type { Paging, Slice } from '../../projections/paging.ts';
import { encodeCursor } from '../../wire/cursors.ts';
import { choice, wholeNumber } from '../../wire/fields.ts';
import { envelopeOf, type Reply, success } from './replies.ts';

export interface ListOptions {
  readonly size?: number;
  /** The first is the default. */
  readonly sortBy?: readonly [string, ...string[]];
  readonly sortOrder?: 'asc' | 'desc';
  /** The name of a parameter that counts items to pass over, for a list that has one beside `page`. */
  readonly offset?: 'offset' | 'skip';
  readonly cursors?: boolean;
  readonly changes?: boolean;
  readonly message?: string;
}

const LARGEST_PAGE = 100;

const cursor = z
  .string()
  .transform((text) => Buffer.from(text, 'base64url').toString())
  .refine(
    (numbers) => /^-?\d{1,15}(,-?\d{1,15}){0,5}$/.test(numbers),
    'This is not a cursor that a response gave.',
  )
  .transform((numbers) => numbers.split(',').map(Number));

const mark = cursor
  .refine((numbers) => numbers.length === 1, 'This is not a changedSince value that a response gave.')
  .transform(([number]) => number);

function pagingQuery(sizeName: 'limit' | 'pageSize', options: ListOptions): Record<string, z.ZodType> {
  const { size = 20, sortBy = ['createdAt'], sortOrder = 'desc', offset, cursors, changes } = options;
  return {
    page: wholeNumber(1).default(1),
    [sizeName]: wholeNumber(1)
      .default(size)
      .meta({ description: `Anything over ${LARGEST_PAGE} counts as ${LARGEST_PAGE}.` }),
    sortBy: choice(sortBy).default(sortBy[0]),
    sortOrder: choice(['asc', 'desc']).default(sortOrder),
    ...(offset && { [offset]: wholeNumber(0).optional() }),
    ...(cursors && { cursor: cursor.optional().meta({ description: "The last response's `nextCursor`." }) }),
    ...(changes && {
      changedSince: mark.optional().meta({
        description:
          "An earlier response's `changedSince`. Gives every change since, deletions too, oldest first.",
      }),
    }),
  };
}

interface PagingQuery extends Partial<Paging> {
  readonly page?: number;
  readonly pageSize?: number;
  readonly skip?: number;
}

export function pagingOf(query: PagingQuery): Paging {
  const { page = 1, sortBy = 'createdAt', sortOrder = 'desc', cursor, changedSince } = query;
  const limit = Math.min(query.limit ?? query.pageSize ?? LARGEST_PAGE, LARGEST_PAGE);
  return {
    limit,
    offset: query.offset ?? query.skip ?? (page - 1) * limit,
    sortBy,
    sortOrder,
    cursor,
    changedSince,
  };
}

function placeFields({ cursors, changes }: ListOptions): Record<string, z.ZodType> {
  return {
    page: z.int(),
    totalPages: z.int(),
    hasNext: z.boolean(),
    hasPrevious: z.boolean(),
    ...(cursors && { nextCursor: z.string().nullable() }),
    ...(changes && { changedSince: z.string() }),
  };
}

function placeOf(slice: Slice<unknown>, paging: Paging, { cursors }: ListOptions): object {
  const offset = slice.offset ?? paging.offset;
  return {
    page: Math.floor(offset / paging.limit) + 1,
    totalPages: Math.ceil(slice.total / paging.limit),
    hasNext: slice.hasMore ?? (cursors ? slice.next !== undefined : offset + paging.limit < slice.total),
    hasPrevious: offset > 0 || paging.cursor !== undefined,
    nextCursor: cursors ? (slice.next ? encodeCursor(slice.next) : null) : undefined,
    changedSince: slice.mark === undefined ? undefined : encodeCursor([slice.mark]),
  };
}

/** Takes `limit`. Answers with the items as `data`, and `pagination` beside them. */
export function list<Item>(item: z.ZodType<Item>, options: ListOptions = {}): Reply<Slice<Item>> {
  const pagination = z.object({ limit: z.int(), total: z.int(), ...placeFields(options) });
  return {
    statuses: [200],
    query: pagingQuery('limit', options),
    schema: envelopeOf({ data: z.array(item), pagination }),
    answer: (slice, paging) =>
      success(200, {
        data: slice.items,
        pagination: { limit: paging.limit, total: slice.total, ...placeOf(slice, paging, options) },
      }),
  };
}

/** Takes `pageSize`. Answers with the items and their paging together, as `data`. */
export function page<Item>(item: z.ZodType<Item>, options: ListOptions = {}): Reply<Slice<Item>> {
  const data = z.object({
    items: z.array(item),
    totalCount: z.int(),
    pageSize: z.int(),
    ...placeFields(options),
  });
  return {
    statuses: [200],
    query: pagingQuery('pageSize', options),
    schema: envelopeOf({ data }),
    answer: (slice, paging) =>
      success(200, {
        data: {
          items: slice.items,
          totalCount: slice.total,
          pageSize: paging.limit,
          ...placeOf(slice, paging, options),
        },
        message: options.message,
      }),
  };
}
