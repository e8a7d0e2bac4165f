import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import { HOUR, MINUTE } from '../clock.ts';
import type { Stoppable } from '../concurrency/background.ts';
import { Turns } from '../concurrency/turns.ts';
import type { Tasks } from './markdown-worker.ts';

const WORKER = import.meta.url.endsWith('.js') ? './markdown-worker.js' : './markdown-worker-from-source.mjs';
const REMEMBERED_CHARACTERS = 16_000_000;

/** A long text takes tenths of a second. So it is parsed in a thread, where authors take turns, and rendered once. */
export class MarkdownRenderer implements Stoppable {
  readonly #turns = new Turns(1);
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;
  readonly #pages = new LRUCache<string, string, { text: string; authorId: string }>({
    maxSize: REMEMBERED_CHARACTERS,
    sizeCalculation: (html, hash) => html.length + hash.length,
    ttl: HOUR,
    ttlAutopurge: true,
    ignoreFetchAbort: true,
    fetchMethod: (_hash, _stale, { context }) => this.#run('renderMarkdown', context.text, context.authorId),
  });

  isRenderable(text: string, authorId: string): Promise<boolean> {
    return this.#run('isRenderable', text, authorId);
  }

  render(text: string, authorId: string): Promise<string> {
    const hash = createHash('sha256').update(text).digest('base64');
    return this.#pages.forceFetch(hash, { context: { text, authorId } });
  }

  async stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    clearTimeout(this.#idle);
    await worker?.terminate();
  }

  #run<Task extends keyof Tasks>(
    task: Task,
    text: string,
    authorId: string,
  ): Promise<ReturnType<Tasks[Task]>> {
    return this.#turns.take(authorId, async () => {
      clearTimeout(this.#idle);
      this.#worker ??= new Worker(new URL(WORKER, import.meta.url));
      this.#worker.postMessage({ task, text });
      const [result] = await once(this.#worker, 'message').catch((error: unknown) => {
        this.#worker = undefined;
        throw error;
      });
      // The thread holds tens of megabytes, and is seldom needed.
      this.#idle = setTimeout(() => void this.stop(), MINUTE);
      return result;
    });
  }
}
