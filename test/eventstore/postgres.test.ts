import { PostgresEventStore } from '../../src/eventstore/postgres.ts';
import { Shutdown } from '../../src/platform/concurrency/background.ts';
import { Database } from '../../src/platform/postgres/database.ts';
import { migrate } from '../../src/platform/postgres/migrations/index.ts';
import { Wakeups } from '../../src/platform/postgres/wakeups.ts';
import { newDatabase, silentLogger } from '../support/postgres.ts';
import { keepsTheStoreContract } from './contract.ts';

describe('the log in Postgres', () => {
  const shutdown = new Shutdown();
  let url;

  before(async () => {
    url = await newDatabase();
    await migrate(url);
  });

  keepsTheStoreContract(() => {
    const db = shutdown.add(new Database(url, 4, silentLogger));
    return new PostgresEventStore(db, shutdown.add(new Wakeups(db, silentLogger)));
  });

  after(() => shutdown.stop());
});
