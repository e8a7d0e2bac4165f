import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BATCH_SIZE, START } from '../src/eventstore/store.ts';
import { sql } from '../src/platform/postgres/database.ts';
import { memoryMiB } from './processes.ts';

async function timed(work) {
  const started = performance.now();
  const result = await work();
  return { result, seconds: (performance.now() - started) / 1000 };
}

/** The least that any rebuild could do: read each batch, and upsert a row for each event. */
async function readAndUpsert({ db, store }) {
  await db.query(sql`create table kith.ceiling (id uuid primary key, type text, stream text)`);
  let events = 0;
  for (let batch = await store.readAll(START, BATCH_SIZE); batch.length > 0; ) {
    const rows = JSON.stringify(batch.map(({ id, type, stream }) => ({ id, type, stream })));
    await db.query(sql`
      insert into kith.ceiling select * from json_to_recordset(${rows}) as (id uuid, type text, stream text)
      on conflict (id) do update set type = excluded.type`);
    events += batch.length;
    batch = await store.readAll(batch.at(-1).position, BATCH_SIZE);
  }
  await db.query(sql`drop table kith.ceiling`);
  return events;
}

/** Gives the command's memory, second by second. */
async function rebuildAll(env) {
  const child = spawn(process.execPath, ['dist/cli/main.js', 'projections', 'rebuild', '--all'], {
    env: { PATH: process.env.PATH, ...env },
    stdio: 'ignore',
  });
  const memory = [];
  const watching = setInterval(() => memory.push(memoryMiB(child.pid, 'VmRSS')), 1000);
  const [code] = await once(child, 'exit');
  clearInterval(watching);
  if (code !== 0) throw new Error('The rebuild failed');
  return memory;
}

export async function rebuild({ services, env }) {
  const ceiling = await timed(() => readAndUpsert(services));
  const { result: memory, seconds } = await timed(() => rebuildAll(env));
  const half = Math.ceil(memory.length / 2);
  const peaks = [memory.slice(0, half), memory.slice(half)].map((part) => Math.round(Math.max(...part)));
  return { events: ceiling.result, ceilingSeconds: ceiling.seconds, seconds, peaks };
}
