import { randomBytes } from 'node:crypto';
import type { Recorded } from '../../domain/events.ts';
import {
  DURABLE_SCHEMA,
  join,
  type Queryable,
  raw,
  type Sql,
  sql,
} from '../../platform/postgres/database.ts';
import { identifier, labelOf, literal, tablesOf } from './layout.ts';
import { type Projection, type ProjectionGroup, project } from './projection.ts';
import { KeyedStatement } from './statements.ts';
import { definitionOf, type Table } from './table.ts';

/** Where a rebuild works. */
export const SHADOW_SCHEMA = 'kith_shadow';
export const SCRATCH_PREFIX = 'kith_scratch_';

/** A name for a schema that is made and dropped in one transaction, so that no crash can leave it behind. */
export const scratchSchema = (): string => `${SCRATCH_PREFIX}${randomBytes(8).toString('hex')}`;

const indexesOf = (table: Table): string[] => definitionOf(table).slice(1);

/** The tables of some projections, being filled in a schema that nobody reads. */
export class ShadowTables {
  readonly schema: string;
  #projections: Projection[] = [];
  /** An index is far cheaper to build at the end, so each table goes without until a statement may need one. */
  #unindexed: Table[] = [];

  constructor(schema: string) {
    this.schema = schema;
  }

  /** With `isDurable` off, the rows stay out of the write-ahead log, and so out of replicas and archives. */
  async create(tx: Queryable, groups: readonly ProjectionGroup[], { isDurable = true } = {}): Promise<void> {
    this.#projections = groups.flatMap(({ projections }) => projections);
    this.#unindexed = tablesOf(this.#projections);
    const definitions = groups.flatMap((group) =>
      group.projections.flatMap((projection) =>
        projection.tables.map((table) => {
          const [creation = ''] = definitionOf(table);
          return sql`${raw(isDurable ? creation : creation.replace('create', 'create unlogged'))};
            comment on table ${identifier(table.name)} is ${literal(labelOf(group, projection))}`;
        }),
      ),
    );
    await tx.query(
      join([sql`create schema if not exists ${identifier(this.schema)}`, this.#entry(), ...definitions], ';'),
    );
  }

  async apply(tx: Queryable, events: readonly Recorded[], eventsBefore: number): Promise<void> {
    const unindexed = this.#unindexed;
    const indexing: Queryable = {
      query: async <Row extends object>(statement: Sql) => {
        const [, rows] = await Promise.all([this.#indexFor(tx, statement), tx.query<Row>(statement)]);
        return rows;
      },
    };
    try {
      await Promise.all([
        tx.query(this.#entry()),
        project(indexing, this.#projections, events, eventsBefore),
      ]);
    } catch (error) {
      this.#unindexed = unindexed;
      throw error;
    }
  }

  /** Builds the remaining indexes and gathers statistics, so that the first query is as fast as any later one. */
  async finish(tx: Queryable): Promise<void> {
    await tx.query(this.#entry());
    await this.#index(tx, this.#unindexed);
    for (const { name } of tablesOf(this.#projections)) await tx.query(sql`analyze ${identifier(name)}`);
  }

  /** Moves the tables of finished projections to another schema. */
  async handOver(tx: Queryable, projections: readonly Projection[], schema: string): Promise<void> {
    for (const { name } of tablesOf(projections)) {
      await tx.query(sql`alter table ${identifier(this.schema, name)} set schema ${identifier(schema)}`);
    }
    this.#projections = this.#projections.filter((projection) => !projections.includes(projection));
  }

  /** Lets a transaction that fills the shadow tables read durable tables in between. The three statements travel as one. */
  outside(tx: Queryable): Queryable {
    return {
      query: async <Row extends object>(statement: Sql) => {
        const exit = tx.query(sql`set local search_path to ${identifier(DURABLE_SCHEMA)}`);
        const [, rows] = await Promise.all([exit, tx.query<Row>(statement), tx.query(this.#entry())]);
        return rows;
      },
    };
  }

  async drop(db: Queryable): Promise<void> {
    await db.query(sql`drop schema if exists ${identifier(this.schema)} cascade`);
  }

  /** The live schema is off the path, so no handler can reach it. Extensions are found in `public`. */
  #entry(): Sql {
    return sql`set local search_path to ${identifier(this.schema)}, public`;
  }

  async #indexFor(tx: Queryable, statement: Sql): Promise<void> {
    if (this.#unindexed.length === 0 || statement instanceof KeyedStatement) return;
    const words = new Set(statement.text.split(/\W+/));
    await this.#index(
      tx,
      this.#unindexed.filter(({ name }) => words.has(name)),
    );
  }

  async #index(tx: Queryable, tables: readonly Table[]): Promise<void> {
    this.#unindexed = this.#unindexed.filter((table) => !tables.includes(table));
    await Promise.all(tables.flatMap(indexesOf).map((index) => tx.query(raw(index))));
  }
}
