import type { Handlers } from '../../domain/events.ts';
import type { Sql } from '../../platform/postgres/database.ts';
import { type Operation, setBased } from './statements.ts';
import { type Amounts, counter, type KeyOf, type NewRow, type Row, type Table } from './table.ts';

export interface Numbered {
  /** The event's number in the log, from 1. Unlike a position it is the same in every store. */
  readonly ordinal: number;
}

export type ProjectionHandlers = Handlers<Rows, void, Numbered>;

type Values = Record<string, unknown>;

interface Group {
  readonly operation: Operation;
  readonly table: Table;
  readonly patched: readonly string[];
  readonly rows: Values[];
}

interface LastChange {
  readonly round: number;
  readonly group: Group;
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
  #rounds: Group[][] = [];
  readonly #lastChanges = new Map<Table, Map<unknown, LastChange>>();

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
    const values = Object.assign({}, row, changes);
    const lastChanges = this.#lastChanges.get(table) ?? new Map<unknown, LastChange>();
    this.#lastChanges.set(table, lastChanges);
    const identity = identityOf(table, row);
    const last = lastChanges.get(identity);
    const isAlike = (group: Group): boolean =>
      group.table === table && group.operation === operation && sameNames(group.patched, patched);
    if (last && isAlike(last.group)) {
      merge(operation, table, last.values, values);
      return;
    }

    const round = last ? last.round + 1 : 0;
    this.#rounds[round] ??= [];
    let group = this.#rounds[round].find(isAlike);
    if (!group) {
      group = { operation, table, patched, rows: [] };
      this.#rounds[round].push(group);
    }
    group.rows.push(values);
    lastChanges.set(identity, { round, group, values });
  }

  #closeRounds(): void {
    for (const { operation, table, patched, rows } of this.#rounds.flat()) {
      this.#statements.push(setBased(operation, table, patched, rows));
    }
    this.#rounds = [];
    this.#lastChanges.clear();
  }
}

function identityOf({ key }: Table, row: Values): unknown {
  return key.length === 1 ? row[key[0] as string] : key.map((column) => row[column]).join('\0');
}

const sameNames = (some: readonly string[], others: readonly string[]): boolean =>
  some.length === others.length && some.every((name, index) => name === others[index]);

/** Makes a change do the work of a later one of the same shape as well. */
function merge(operation: Operation, { columns }: Table, earlier: Values, later: Values): void {
  if (operation === 'put' || operation === 'patch') {
    for (const column in columns) earlier[column] = later[column];
    return;
  }
  for (const column in later) {
    if (columns[column] === counter && later[column])
      earlier[column] = Number(earlier[column] ?? 0) + Number(later[column]);
  }
}
