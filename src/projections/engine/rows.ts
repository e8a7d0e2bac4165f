import type { Sql } from '../../platform/database.ts';
import { type Operation, setBased } from './statements.ts';
import { type Amounts, counter, type KeyOf, type NewRow, type Row, type Table } from './table.ts';

type Values = Record<string, unknown>;

interface Group {
  readonly operation: Operation;
  readonly table: Table;
  readonly patched: readonly string[];
  readonly rows: Values[];
}

interface LastChange {
  readonly round: number;
  readonly shape: string;
  readonly values: Values;
}

/**
 * Collects a projection's changes, event by event, and turns them into a few set-based statements that
 * have the effect of making each change in turn. The result therefore cannot depend on the batch size.
 *
 * A row's first change goes in round 0, its second in round 1, and so on, except that like changes in
 * succession merge. Within a round no row appears twice, so like changes can share a statement.
 */
export class Rows {
  readonly #statements: Sql[] = [];
  #rounds: Map<string, Group>[] = [];
  readonly #lastChanges = new Map<string, LastChange>();

  /** Inserts a row, or replaces the one with its key. */
  put<Of extends Table>(table: Of, row: NewRow<Of>): void {
    this.#change('put', table, row, {});
  }

  /** Sets columns of a row, if it exists. */
  patch<Of extends Table>(table: Of, key: KeyOf<Of>, values: Partial<Row<Of>>): void {
    this.#change('patch', table, key, values);
  }

  /** Adds to counters of a row, if it exists. */
  increment<Of extends Table>(table: Of, key: KeyOf<Of>, amounts: Amounts<Of>): void {
    this.#change('increment', table, key, amounts);
  }

  /** Adds to counters of the row with this one's key, inserting this one first if there is none. */
  tally<Of extends Table>(table: Of, row: NewRow<Of>, amounts: Amounts<Of>): void {
    this.#change('tally', table, row, amounts);
  }

  remove<Of extends Table>(table: Of, key: KeyOf<Of>): void {
    this.#change('remove', table, key, {});
  }

  /** Any SQL, run after all changes before it and before all after it. It splits the batch: keep it for rare events. */
  run(statement: Sql): void {
    this.#closeRounds();
    this.#statements.push(statement);
  }

  toStatements(): Sql[] {
    this.#closeRounds();
    return this.#statements;
  }

  #change(operation: Operation, table: Table, row: Values, changes: Values): void {
    const patched = operation === 'patch' ? Object.keys(changes) : [];
    const shape = `${operation} ${table.name} ${patched}`;
    const identity = `${table.name}\0${table.key.map((column) => row[column]).join('\0')}`;
    const last = this.#lastChanges.get(identity);
    const values = { ...row, ...changes };
    if (last?.shape === shape) {
      merge(operation, table, last.values, values);
      return;
    }

    const round = last ? last.round + 1 : 0;
    const groups = this.#rounds[round] ?? new Map<string, Group>();
    const group = groups.get(shape) ?? { operation, table, patched, rows: [] };
    group.rows.push(values);
    this.#rounds[round] = groups.set(shape, group);
    this.#lastChanges.set(identity, { round, shape, values });
  }

  #closeRounds(): void {
    for (const { operation, table, patched, rows } of this.#rounds.flatMap((groups) => [
      ...groups.values(),
    ])) {
      this.#statements.push(setBased(operation, table, patched, rows));
    }
    this.#rounds = [];
    this.#lastChanges.clear();
  }
}

/** Makes a change do the work of a later one of the same shape as well. */
function merge(operation: Operation, { columns }: Table, earlier: Values, later: Values): void {
  for (const [column, kind] of Object.entries(columns)) {
    if (operation === 'put' || operation === 'patch') earlier[column] = later[column];
    else if (kind === counter && later[column])
      earlier[column] = Number(earlier[column] ?? 0) + Number(later[column]);
  }
}
