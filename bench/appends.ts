import { randomUUID } from 'node:crypto';
import { NO_STREAM } from '../src/eventstore/store.ts';
import { Shutdown } from '../src/platform/concurrency/background.ts';
import { sql } from '../src/platform/postgres/database.ts';
import { readSettings } from '../src/platform/settings.ts';
import { openStores } from '../src/stores.ts';
import { scratchFolder, silentLogger } from '../test/support/postgres.ts';
import { median } from './load.ts';
import { CAPTION, times } from './world.ts';

const CALLERS = 32;

async function perSecond(seconds, write) {
  const started = performance.now();
  let count = 0;
  async function caller() {
    for (; performance.now() - started < seconds * 1000; count++) await write();
  }
  await Promise.all(times(CALLERS, caller));
  return count / ((performance.now() - started) / 1000);
}

/** Appends a second to the log in Postgres, and plain inserts of the same row, each caller on its own connection. */
export async function appends({ seconds, rounds }) {
  const shutdown = new Shutdown();
  const settings = readSettings({ DATA_DIR: await scratchFolder(), DATABASE_POOL_SIZE: String(CALLERS) });
  const { db, store } = await openStores(settings, silentLogger, shutdown);
  await db.query(sql`create table kith.plain (like events including all)`);
  await db.query(sql`alter table kith.plain alter position add generated always as identity`);

  const [data, metadata] = [{ caption: CAPTION }, { version: 1 }];
  const insert = () =>
    db.query(sql`insert into kith.plain (stream, revision, id, type, data, metadata)
      values (${`thing-${randomUUID()}`}, 0, ${randomUUID()}, 'ThingHappened', ${data}, ${metadata})`);
  const append = () =>
    store.append(`thing-${randomUUID()}`, NO_STREAM, [
      { id: randomUUID(), type: 'ThingHappened', data, metadata },
    ]);

  const [plain, logged] = [[], []];
  for (let round = 0; round < rounds; round++) {
    plain.push(await perSecond(seconds, insert));
    logged.push(await perSecond(seconds, append));
  }
  await shutdown.stop();
  return { plain: median(plain), logged: median(logged) };
}
