import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { createLogger } from '../../src/platform/logger.ts';
import { useEmbeddedPostgres } from '../../src/platform/postgres/embedded/index.ts';

export const silentLogger = createLogger('silent');

let folder;
let server;

/** A new folder that is removed when the test run ends. */
export async function scratchFolder() {
  folder ??= process.env.KITH_TEST_FOLDER ?? mkdtemp(join(tmpdir(), 'kith-test-'));
  return mkdtemp(join(await folder, 's'));
}

async function startServer() {
  const settings = { DATA_DIR: await scratchFolder(), POSTGRES_BIN: process.env.POSTGRES_BIN };
  const started = await useEmbeddedPostgres(settings, silentLogger);
  // No test cuts the power.
  for (const setting of ['fsync', 'full_page_writes'])
    await runSql(started.url, `alter system set ${setting} = off`);
  await runSql(started.url, 'select pg_reload_conf()');
  return started;
}

async function serverUrl() {
  if (process.env.KITH_TEST_SERVER) return process.env.KITH_TEST_SERVER;
  server ??= startServer();
  return (await server).url;
}

/** Lets the processes of a parallel run use this one's server and folder. */
export async function shareWithWorkers() {
  process.env.KITH_TEST_SERVER = await serverUrl();
  process.env.KITH_TEST_FOLDER = await folder;
}

/** Runs one statement on a connection of its own and gives its rows. */
export async function runSql(url, text, values = []) {
  const client = new pg.Client({ connectionString: url, options: '-c search_path=kith_read,kith,public' });
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The address of a new, empty database on the one server that the whole run shares. */
export async function newDatabase() {
  const url = await serverUrl();
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await runSql(url, `create database ${name}`);
  return url.replace('/postgres?', `/${name}?`);
}

export async function cleanUp() {
  await (await server)?.stop();
  if (folder) await rm(await folder, { recursive: true, force: true });
}
