import pMap from 'p-map';
import sinon from 'sinon';
import { register } from '../../src/commands/accounts/members.ts';
import { startSession } from '../../src/commands/accounts/sessions.ts';
import { newCommand } from '../../src/commands/engine/command.ts';
import { completeNames } from '../../src/domain/accounts/member.ts';
import { sql } from '../../src/platform/postgres/database.ts';
import { Client } from '../support/client.ts';
import { marker } from '../support/service.ts';

/** Many members, signed in, without the cost of hashing their passwords. */
export function crowd(kith, size) {
  async function join() {
    const username = marker();
    const identity = {
      username,
      email: `${username}@example.com`,
      ...completeNames({ fullName: 'A Member' }),
    };
    const id = await register(newCommand(kith.services, undefined), identity, 'no password');
    const { token } = await startSession(newCommand(kith.services, id), id, {});
    return new Client(() => kith.url, { id, token });
  }
  return pMap(Array(size).fill(), join, { concurrency: 100 });
}

const ROWS_READ = sql`
  select sum(pg_stat_get_xact_tuples_returned(oid))::bigint as rows from pg_class
  where relnamespace = 'kith_read'::regnamespace`;

/** The statements about `table` that an action runs, and the rows that Postgres reads when they are run again. */
export async function workOf({ services: { db } }, table, action) {
  const spy = sinon.spy(db, 'query');
  const result = await action().finally(() => spy.restore());
  const statements = spy.args.map(([statement]) => statement).filter(({ text }) => text.includes(table));
  return db.transaction(async (tx) => {
    // Planning reads rows too, so each is run once beforehand.
    for (const statement of statements) await tx.query(statement);
    const [before] = await tx.query(ROWS_READ);
    for (const statement of statements) await tx.query(statement);
    const [after] = await tx.query(ROWS_READ);
    return { result, statements: statements.length, rows: after.rows - before.rows };
  });
}
