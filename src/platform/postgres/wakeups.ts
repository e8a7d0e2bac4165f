import { EventEmitter } from 'node:events';
import { keepRunning, type Stoppable } from '../concurrency/background.ts';
import type { Logger } from '../logger.ts';
import { untilAborted, withConnectionUntil } from './connection.ts';
import { type Database, type Sql, sql } from './database.ts';

const CHANNEL = 'kith';

/** An expression that tells every process, on commit, that `topic` has reached `level`. */
export function wakeOthers(topic: string, level: Sql): Sql {
  return sql`pg_notify(${CHANNEL}, ${topic}::text || ' ' || ${level})`;
}

/** Hears `wakeOthers`. A wake-up can be lost, so whoever listens must also poll. */
export class Wakeups implements Stoppable {
  readonly #topics = new EventEmitter();
  readonly stop: () => Promise<void>;

  constructor({ url, activity }: Database, logger: Logger) {
    this.stop = keepRunning('listening to the database', logger, (signal) =>
      withConnectionUntil(url, signal, async (client, ended) => {
        client.on('notification', ({ payload = '' }) => {
          activity.note();
          const [topic = '', level = '0'] = payload.split(' ');
          this.#topics.emit(topic, BigInt(level));
        });
        await client.query(`listen ${CHANNEL}`);
        activity.note();
        await untilAborted(ended);
      }).finally(() => activity.note()),
    ).stop;
  }

  on(topic: string, listener: (level: bigint) => void): void {
    this.#topics.on(topic, listener);
  }
}
