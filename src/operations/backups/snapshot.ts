import { withConnection } from '../../platform/postgres/connection.ts';
import { type Queryable, type Sql, sql } from '../../platform/postgres/database.ts';

const ROWS_AT_ONCE = 2000;

/** The database as it stood at one moment, however long it takes to read. */
export interface Snapshot extends Queryable {
  batches<Row extends object>(statement: Sql): AsyncIterable<Row[]>;
}

/** The moment is fixed before `work` starts. */
export function withSnapshot<Result>(
  url: string,
  work: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  return withConnection(url, async (client) => {
    const query = async <Row extends object>({ text, values }: Sql): Promise<Row[]> =>
      (await client.query<Row>(text, values)).rows;

    async function* batches<Row extends object>(statement: Sql): AsyncGenerator<Row[]> {
      await query(sql`declare batches no scroll cursor for ${statement}`);
      for (;;) {
        const { rows } = await client.query<Row>(`fetch ${ROWS_AT_ONCE} from batches`);
        if (rows.length === 0) break;
        yield rows;
      }
      await client.query('close batches');
    }

    await client.query('begin isolation level repeatable read read only; set local datestyle = iso; select');
    return work({ query, batches });
  });
}
