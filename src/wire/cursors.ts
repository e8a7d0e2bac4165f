import type { Cursor } from '../projections/paging.ts';

export const encodeCursor = (cursor: Cursor): string => Buffer.from(cursor.join()).toString('base64url');
