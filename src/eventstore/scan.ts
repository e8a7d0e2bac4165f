import { BATCH_SIZE, type Position, type ReadableLog, type StoredRecord } from './store.ts';

/** The records after one position and up to another, in batches. The next is fetched while one is in use. */
export async function* scan(
  store: Pick<ReadableLog, 'readAll'>,
  after: Position,
  upTo: Position,
): AsyncGenerator<StoredRecord[]> {
  let next = after < upTo ? store.readAll(after, BATCH_SIZE) : undefined;
  try {
    while (next) {
      const records: StoredRecord[] = await next;
      const last = records.at(-1)?.position ?? upTo;
      next = last < upTo ? store.readAll(last, BATCH_SIZE) : undefined;
      // A failure is thrown when that batch's turn comes.
      next?.catch(() => undefined);
      const wanted = records.filter(({ position }) => position <= upTo);
      if (wanted.length > 0) yield wanted;
    }
  } finally {
    await next?.catch(() => undefined);
  }
}

/** How far a scan has got, from 0 to 100. Positions skip, so it is an estimate. */
export function percentScanned(position: Position, after: Position, upTo: Position): number {
  return Number(((position - after) * 100n) / (upTo - after));
}
