import { createHash } from 'node:crypto';
import { type Database, type Queryable, READ_SCHEMA, raw, sql } from '../../platform/database.ts';
import type { Projection, Track } from './projection.ts';
import { definitionOf } from './table.ts';

const BOOKKEEPING = `
  create schema if not exists ${READ_SCHEMA};
  create table if not exists ${READ_SCHEMA}.checkpoints (
    name text primary key, position numeric not null, event_count bigint not null, halt jsonb);
  create table if not exists ${READ_SCHEMA}.versions (name text primary key, version text not null)`;

/** A change to the tables counts as a new version by itself. */
export function versionOf({ version, tables }: Projection): string {
  const definitions = tables.flatMap(definitionOf).join(';');
  return `${version}-${createHash('sha256').update(definitions).digest('hex').slice(0, 8)}`;
}

async function startAfresh(tx: Queryable, { name, projections }: Track): Promise<void> {
  for (const projection of projections) {
    for (const table of projection.tables) {
      await tx.query(
        raw([`drop table if exists ${READ_SCHEMA}.${table.name}`, ...definitionOf(table)].join(';')),
      );
    }
    await tx.query(sql`
      insert into versions values (${projection.name}, ${versionOf(projection)})
      on conflict (name) do update set version = excluded.version`);
  }
  await tx.query(sql`delete from checkpoints where name = ${name}`);
  await tx.query(sql`insert into checkpoints values (${name}, 0, 0)`);
}

/** Makes the tables of every track that is missing or of another version; its runner then fills them. */
export async function installReadModels({ db }: { db: Database }, tracks: readonly Track[]): Promise<void> {
  await db.transaction(async (tx) => {
    await tx.query(raw(BOOKKEEPING));
    const rows = await tx.query<{ name: string; version: string }>(sql`select * from versions`);
    const installed = new Map(rows.map(({ name, version }) => [name, version]));
    for (const track of tracks) {
      const isCurrent = track.projections.every((each) => installed.get(each.name) === versionOf(each));
      if (!isCurrent) await startAfresh(tx, track);
    }
  });
}
