import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { useEmbeddedPostgres } from '../../src/platform/embedded-postgres/index.ts';
import { createLogger } from '../../src/platform/logger.ts';

export const silentLogger = createLogger('silent');

let folder;
let server;

/** A new folder that is removed when the test run ends. */
export async function scratchFolder() {
  folder ??= mkdtemp(join(tmpdir(), 'kith-test-'));
  return mkdtemp(join(await folder, 's'));
}

async function startServer() {
  const settings = { DATA_DIR: await scratchFolder(), POSTGRES_BIN: process.env.POSTGRES_BIN };
  return useEmbeddedPostgres(settings, silentLogger);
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
  server ??= startServer();
  const { url } = await server;
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await runSql(url, `create database ${name}`);
  return url.replace('/postgres?', `/${name}?`);
}

export async function cleanUp() {
  await (await server)?.stop();
  if (folder) await rm(await folder, { recursive: true, force: true });
}
