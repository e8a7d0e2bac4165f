// Holds every query of the read models to the row type that its code asserts. It needs no data: each query
// function is called with made-up arguments, and Postgres is asked only to describe the statements.

import { AsyncLocalStorage } from 'node:async_hooks';
import { cp, symlink, writeFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import pg from 'pg';
import { inProcessCache } from '../../src/platform/cluster/cache.ts';
import { KeyedMutex } from '../../src/platform/concurrency/keyed-mutex.ts';
import { connectionConfig } from '../../src/platform/postgres/database.ts';
import { cleanUp, scratchFolder } from '../../test/support/postgres.ts';
import { TestService } from '../../test/support/service.ts';
import { exportedType, instrumented, isChecked, openProgram, queriesIn, sitesIn } from './sites.ts';
import { mismatches, sampleOf } from './types.ts';

const VARIANTS = 6;
/** A function that takes a piece of SQL is reached through its callers. */
const NOT_MADE_UP = 'a piece of SQL';

const program = openProgram();
const checker = program.getTypeChecker();
const files = program.getSourceFiles().filter(({ fileName }) => isChecked(fileName));

const copy = await scratchFolder();
await cp('src', join(copy, 'src'), { recursive: true });
await cp('package.json', join(copy, 'package.json'));
await symlink(resolve('node_modules'), join(copy, 'node_modules'));
const copyOf = ({ fileName }) => join(copy, relative('.', fileName));
const sites = [];
for (const file of files)
  await writeFile(
    copyOf(file),
    instrumented(file, sitesIn(checker, file), (site) => sites.push(site) - 1),
  );

const kith = await new TestService().create({}, { roles: [] });
const client = new pg.Client(connectionConfig(kith.env.DATABASE_URL));
await client.connect();
const arrayTypes = new Set(
  (await client.query("select oid from pg_type where typcategory = 'A'")).rows.map(({ oid }) => oid),
);

const turns = new KeyedMutex();

function describe(text) {
  return new Promise((resolve, reject) => {
    let columns = [];
    client.query({
      submit(connection) {
        connection.parse({ text });
        connection.describe({ type: 'S' });
        connection.sync();
      },
      handleRowDescription: ({ fields }) => (columns = fields),
      handleError: reject,
      handleReadyForQuery: () => resolve(columns),
    });
  });
}

const current = new AsyncLocalStorage();
const lookups = [];
globalThis.atSite = (number, call) => {
  const within =
    (work) =>
    (...args) =>
      current.run(sites[number], work, ...args);
  return (...args) => {
    const result = within(call)(...args);
    return typeof result === 'function' ? lookups[lookups.push(within(result)) - 1] : result;
  };
};

let rowsLeft = 0;
let variant = 1;
const db = {
  /** Answers with a made-up row, so that the function goes on to its next query; in the end with none, so that loops stop. */
  async query({ text }) {
    const site = current.getStore();
    if (!site) return [];
    site.faults ??= new Set();
    const faults = await turns
      .run('client', () => describe(text))
      .then(
        (columns) => mismatches(checker, site.row, columns, arrayTypes),
        ({ message }) => [message],
      );
    for (const fault of faults) site.faults.add(fault);
    return rowsLeft-- > 0 ? [{ ...sampleOf(checker, site.row, variant, known), asker: 1 }] : [];
  },
  transaction: (work) => work(db),
};
db.adHoc = db;
const view = { db, viewerId: 'someone', now: new Date() };
const known = { View: view, Database: db, Queryable: db, Date: view.now, Cache: inProcessCache() };

/** Made-up arguments may well make a function throw: what counts is the statements that it sent before. */
async function attempt(work) {
  try {
    await (await work())?.next?.();
  } catch {}
}

for (const file of files) {
  const exported = await import(copyOf(file));
  for (const { name, parameters } of queriesIn(checker, file)) {
    for (variant = 0; variant < VARIANTS; variant++) {
      const args = parameters.map((type) => sampleOf(checker, type, variant, { ...known, Sql: NOT_MADE_UP }));
      if (
        JSON.stringify(args, (_key, value) =>
          value === db || typeof value === 'bigint' ? 0 : value,
        ).includes(NOT_MADE_UP)
      )
        continue;
      rowsLeft = variant === VARIANTS - 1 ? 0 : 8;
      await attempt(() => exported[name](...args));
    }
  }
}

const { contents } = await import(join(copy, 'src/commands/index.ts'));
for (const { idsBy } of Object.values(contents)) await attempt(() => idsBy(db, 'someone', 1));

const { groups } = await import(join(copy, 'src/projections/index.ts'));
const events = exportedType(checker, program, 'src/domain/events.ts', 'DomainEvent').types.map((type) =>
  sampleOf(checker, type, 1, known),
);
for (const { on } of groups.flatMap(({ projections }) => projections)) await attempt(() => on(events, db));

await Promise.all(lookups.map((lookup) => attempt(() => lookup({ ...db, ...view }, {}))));

const failed = sites.filter(({ faults }) => faults?.size !== 0);
for (const { place, faults = ['no call reached it'] } of failed)
  console.log(`${place}: ${[...faults].join('; ')}`);
await client.end();
await kith.destroy();
await cleanUp();
console.log(`${sites.length - failed.length} passed, ${failed.length} failed`);
process.exitCode = failed.length > 0 || sites.length === 0 ? 1 : 0;
