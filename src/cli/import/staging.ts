import type pg from 'pg';
import { withConnection } from '../../platform/postgres/connection.ts';
import { onlyRow, type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import type { FileKind } from './rows.ts';

export const PAGE_SIZE = 1000;

// Emails and usernames are in the form in which they are compared.
const TABLES = `
  create temp table import_members (line int, email text collate "C", username text collate "C", identity json, created_at timestamptz);
  create temp table import_friendships (line int, email text collate "C", friend_email text collate "C", created_at timestamptz);
  create temp table import_posts (line int, email text collate "C", text text, visibility text, created_at timestamptz);
  create temp table import_people (email text collate "C", id uuid, standing text, "commandId" uuid);
  create temp table import_faults (file text, line int, cause text)`;

/**
 * The files' rows, in temporary tables: Postgres compares and sorts them, however many there are, and
 * drops them when the process ends in any way.
 */
export class Staging implements Queryable {
  readonly #client: pg.Client;
  #cursors = 0;

  constructor(client: pg.Client) {
    this.#client = client;
  }

  async query<Row extends object>({ text, values }: Sql): Promise<Row[]> {
    return (await this.#client.query<Row>(text, values)).rows;
  }

  async insert(name: FileKind | 'people' | 'faults', rows: readonly object[]): Promise<void> {
    if (rows.length === 0) return;
    const table = raw(`import_${name}`);
    await this.query(
      sql`insert into ${table} select * from json_populate_recordset(null::${table}, ${JSON.stringify(rows)})`,
    );
  }

  async count(selection: Sql): Promise<number> {
    return (await onlyRow<{ count: number }>(this, sql`select count(*) from (${selection}) selection`)).count;
  }

  /** The cursor is held outside a transaction, which would keep vacuum from its work all the while. */
  async *pages<Row extends object>(selection: Sql): AsyncGenerator<Row[]> {
    const cursor = raw(`import_${this.#cursors++}`);
    await this.query(sql`declare ${cursor} no scroll cursor with hold for ${selection}`);
    for (;;) {
      const rows = await this.query<Row>(sql`fetch ${raw(String(PAGE_SIZE))} from ${cursor}`);
      if (rows.length === 0) break;
      yield rows;
    }
    await this.query(sql`close ${cursor}`);
  }
}

export function withStaging<Result>(
  url: string,
  work: (staging: Staging) => Promise<Result>,
): Promise<Result> {
  return withConnection(url, async (client) => {
    await client.query(`set cursor_tuple_fraction = 1; ${TABLES}`);
    return work(new Staging(client));
  });
}
