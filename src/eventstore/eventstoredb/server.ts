import { setMaxListeners } from 'node:events';
import { pause } from '../../platform/background.ts';
import { Unavailable } from '../../platform/errors.ts';
import { type Call, Connection } from './connection.ts';

const ATTEMPTS = 3;
const RETRY_PAUSE_MS = 25;

/** The server as the store sees it: a connection that is replaced whenever it has closed. */
export class Server {
  readonly #url: string;
  readonly #timeoutMs: number;
  readonly #stopping = new AbortController();
  readonly stopped: AbortSignal = this.#stopping.signal;
  #connection: Connection;

  constructor(url: string, timeoutMs: number) {
    this.#url = url;
    this.#timeoutMs = timeoutMs;
    this.#connection = new Connection(url, timeoutMs);
    setMaxListeners(0, this.stopped);
  }

  connection(): Connection {
    if (this.#connection.closed.aborted && !this.stopped.aborted) {
      this.#connection = new Connection(this.#url, this.#timeoutMs);
    }
    return this.#connection;
  }

  /** Rides out a blip, but gives up at once on a server that is down, and after two silences. */
  async run<Result>(repeatable: Call<Result>): Promise<Result> {
    const lastStart = performance.now() + this.#timeoutMs * 1.5;
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.connection().run(repeatable);
      } catch (error) {
        const mayRetry = attempt < ATTEMPTS && performance.now() < lastStart;
        if (!(error instanceof Unavailable && mayRetry)) throw error;
      }
      await pause(RETRY_PAUSE_MS * attempt, this.stopped);
    }
  }

  stop(): void {
    this.#stopping.abort();
    this.#connection.close(new Unavailable('The event store has been stopped.'));
  }
}
