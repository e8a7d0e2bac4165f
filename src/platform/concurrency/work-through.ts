import pMap from 'p-map';

const CHUNK = 500;
/** Others' work shares batches and connections with these, and so waits for no more than this many. */
const AT_ONCE = 50;

/**
 * Works off a backlog, a bounded chunk at a time, and gives the results. Once an item has been worked on,
 * `next` must not offer it again.
 */
export async function workThrough<Item, Result>(
  next: (limit: number) => Promise<readonly Item[]>,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (;;) {
    const chunk = await next(CHUNK);
    results.push(...(await pMap(chunk, (item) => work(item), { concurrency: AT_ONCE })));
    if (chunk.length < CHUNK) return results;
  }
}
