import { setMaxListeners } from 'node:events';
import type { EventStoreDBClient } from '@eventstore/db-client';
import { Unavailable } from '../../platform/errors.ts';
import { type OpenClient, openClient } from './client.ts';
import { isBrokenConnection, translate } from './failures.ts';

/** Work on the server. A long read calls `heard` for each event, which restarts its time limit. */
export type Call<Result> = (client: EventStoreDBClient, heard: () => void) => Promise<Result>;

/** One client, until its first sign of trouble. Closing it fails every call that is under way. */
export class Connection {
  readonly #open: OpenClient;
  readonly #timeoutMs: number;
  readonly #closing = new AbortController();
  readonly closed: AbortSignal = this.#closing.signal;

  constructor(url: string, timeoutMs: number) {
    this.#open = openClient(url);
    this.#timeoutMs = timeoutMs;
    setMaxListeners(0, this.closed);
  }

  get client(): EventStoreDBClient {
    return this.#open.client;
  }

  async run<Result>(call: Call<Result>): Promise<Result> {
    this.closed.throwIfAborted();
    const timer = setTimeout(
      () => this.close(new Unavailable(`EventStoreDB gave no answer in ${this.#timeoutMs} ms.`)),
      this.#timeoutMs,
    );
    let fail = (): void => undefined;
    try {
      return await new Promise<Result>((resolve, reject) => {
        // The client ends a cancelled read as if it were complete, so the call must have failed by then.
        fail = () => reject(this.closed.reason);
        this.closed.addEventListener('abort', fail);
        call(this.client, () => timer.refresh()).then(resolve, reject);
      });
    } catch (error) {
      throw this.failedWith(error);
    } finally {
      clearTimeout(timer);
      this.closed.removeEventListener('abort', fail);
    }
  }

  /** Closes if the error calls for it, and gives the error to throw. */
  failedWith(error: unknown): unknown {
    const failure = translate(error);
    if (isBrokenConnection(error)) this.close(failure);
    return failure;
  }

  close(reason: unknown): void {
    if (this.closed.aborted) return;
    this.#closing.abort(reason);
    this.#open.close();
  }
}
