const CHUNK = 500;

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
    results.push(...(await Promise.all(chunk.map((item) => work(item)))));
    if (chunk.length < CHUNK) return results;
  }
}
