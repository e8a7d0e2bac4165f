import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../clock.ts';
import { Shutdown, type Stoppable } from '../concurrency/background.ts';
import { batched } from '../concurrency/batched.ts';
import { isOutage } from '../errors.ts';
import type { Logger } from '../logger.ts';
import { Database, onlyRow, type Sql, sql } from './database.ts';
import { watchHeartbeat } from './heartbeat.ts';

/** A place in the write-ahead log of one cluster. Null on a server that is not replaying one. */
interface WalPosition {
  readonly cluster: string;
  readonly bytes: string | null;
}

const MAX_WAIT_MS = 50;
const ASK_AGAIN_MS = 2;
const PASSED_OVER_MS = SECOND;

/** Callers share a statement, but never one that began before they asked. */
function positionReader(db: Database, lsn: Sql): () => Promise<WalPosition> {
  const statement = sql`select system_identifier::text as cluster, ${lsn} - '0/0' as bytes from pg_control_system()`;
  const ask = batched(async (askers: null[]) => {
    const position = await onlyRow<WalPosition>(db, statement);
    return askers.map(() => position);
  });
  return () => ask(null);
}

class Replica {
  readonly db: Database;
  readonly #replayed: () => Promise<WalPosition>;
  #passedOverUntil = 0;

  constructor(db: Database) {
    this.db = db;
    this.#replayed = positionReader(db, sql`case when pg_is_in_recovery() then pg_last_wal_replay_lsn() end`);
  }

  get isPassedOver(): boolean {
    return performance.now() < this.#passedOverUntil;
  }

  passOver(): void {
    this.#passedOverUntil = performance.now() + PASSED_OVER_MS;
  }

  /** Always asks, since a replica that has restarted can stand behind where it was. */
  async reaches(wanted: WalPosition): Promise<boolean> {
    const deadline = performance.now() + MAX_WAIT_MS;
    do {
      const late = sleep(MAX_WAIT_MS, undefined, { ref: false });
      const replayed = await Promise.race([this.#replayed().catch(() => undefined), late]);
      if (!replayed?.bytes || replayed.cluster !== wanted.cluster) break;
      if (wanted.bytes && BigInt(replayed.bytes) >= BigInt(wanted.bytes)) return true;
      await sleep(ASK_AGAIN_MS);
    } while (performance.now() < deadline);
    this.passOver();
    return false;
  }
}

/** Streaming replicas of the database. One answers a read only if it holds all that was committed before that read. */
export class Replicas implements Stoppable {
  readonly #primary: Database;
  readonly #committed: () => Promise<WalPosition>;
  readonly #replicas: Replica[];
  readonly #shutdown = new Shutdown();
  #turn = 0;

  constructor(primary: Database, urls: readonly string[], poolSize: number, logger: Logger) {
    this.#primary = primary;
    this.#committed = positionReader(primary, sql`pg_current_wal_flush_lsn()`);
    this.#replicas = urls.map((url) => new Replica(this.#shutdown.add(new Database(url, poolSize, logger))));
    for (const { db } of this.#replicas) this.#shutdown.add(watchHeartbeat(db, logger));
  }

  /** Falls back on the primary if the replica is behind, or fails on the way. */
  async read<Result>(work: (db: Database) => Promise<Result>): Promise<Result> {
    const ready = this.#replicas.filter(({ isPassedOver }) => !isPassedOver);
    const replica = ready[this.#turn++ % ready.length];
    if (!replica || !(await replica.reaches(await this.#committed()))) return work(this.#primary);
    return work(replica.db).catch((error: unknown) => {
      if (!isOutage(error)) throw error;
      replica.passOver();
      return work(this.#primary);
    });
  }

  stop(): Promise<void> {
    return this.#shutdown.stop();
  }
}
