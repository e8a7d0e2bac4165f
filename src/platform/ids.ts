import { v7 } from 'uuid';

/** Ordered by time, which keeps inserts at the end of an index. */
export function newId(): string {
  return v7();
}
