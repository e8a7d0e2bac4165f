import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as rest } from 'node:timers/promises';
import { runSql } from '../test/support/postgres.ts';
import { median } from './load.ts';
import { times } from './world.ts';

export function helpAgainstNode() {
  const timeOf = (...args) =>
    median(
      times(9, () => {
        const started = performance.now();
        execFileSync(process.execPath, args);
        return performance.now() - started;
      }),
    );
  return timeOf('dist/cli/main.js', '--help') / timeOf('-e', '0');
}

/** Every statement that Postgres logs in a minute in which nobody calls. */
export async function idleStatements(world) {
  const { url } = world.services.db;
  await world.stopWatching();
  await runSql(url, "alter system set log_statement = 'all'");
  await runSql(url, 'select pg_reload_conf()');
  await rest(10_000);
  const logged = () =>
    readFileSync(join(world.env.DATA_DIR, 'postgres/server.log'), 'utf8').match(
      /LOG: +(statement|execute).{0,70}/g,
    ) ?? [];
  const before = logged().length;
  await rest(60_000);
  return logged().length - before;
}
