import { fileWriter, ParquetWriter } from 'hyparquet-writer';
import type { EventType } from '../../domain/events.ts';
import { type Column, columnsOf } from './parquet-columns.ts';
import type { ExportedEvent } from './select.ts';

/** Among all the tables. Past it, the fullest writes a row group. */
const MOST_WAITING = 30_000;

interface Table {
  readonly columns: readonly Column[];
  readonly writer: ParquetWriter;
  readonly waiting: ExportedEvent[];
}

async function writeGroup({ columns, writer, waiting }: Table): Promise<void> {
  const events = waiting.splice(0);
  if (events.length === 0) return;
  const columnData = columns.map(({ name, valueIn }) => ({ name, data: events.map(valueIn) }));
  await writer.write({ columnData, rowGroupSize: events.length });
}

/** A Parquet file for each type of event. */
export class ParquetTables {
  readonly #pathOf: (type: EventType) => string;
  readonly #tables = new Map<EventType, Table>();

  constructor(pathOf: (type: EventType) => string) {
    this.#pathOf = pathOf;
  }

  async add(events: readonly ExportedEvent[]): Promise<void> {
    for (const event of events) this.#tableOf(event.type).waiting.push(event);
    const tables = [...this.#tables.values()].sort((a, b) => b.waiting.length - a.waiting.length);
    const waiting = (): number => tables.reduce((sum, table) => sum + table.waiting.length, 0);
    for (const table of tables) if (waiting() > MOST_WAITING) await writeGroup(table);
  }

  /** Those in `evenIfEmpty` get a file without rows, if need be. Gives the types that have one. */
  async finish(evenIfEmpty: readonly EventType[]): Promise<EventType[]> {
    for (const type of evenIfEmpty) this.#tableOf(type);
    for (const table of this.#tables.values()) {
      await writeGroup(table);
      await table.writer.finish();
    }
    return [...this.#tables.keys()];
  }

  #tableOf(type: EventType): Table {
    const known = this.#tables.get(type);
    if (known) return known;
    const columns = columnsOf(type);
    const schema = [
      { name: 'root', num_children: columns.length },
      ...columns.flatMap(({ elements }) => elements),
    ];
    const table = {
      columns,
      writer: new ParquetWriter({ writer: fileWriter(this.#pathOf(type)), schema }),
      waiting: [],
    };
    this.#tables.set(type, table);
    return table;
  }
}
