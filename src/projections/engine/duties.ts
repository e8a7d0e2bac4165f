import { type EventType, erasedBy, type Recorded } from '../../domain/events.ts';
import { memoize } from '../../platform/memoize.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import type { ProjectionHandlers, Rows } from './rows.ts';
import { type Owner, ownersOf, type Table } from './table.ts';

function purgeOf({ name }: Table, { column, purge }: Owner, memberId: string): Sql | undefined {
  const theirs = sql`where ${raw(column)} = ${memberId}`;
  if (typeof purge === 'function') return purge(memberId);
  if (typeof purge === 'object') return sql`update ${raw(name)} set ${raw(purge.set)} ${theirs}`;
  return purge === 'delete' ? sql`delete from ${raw(name)} ${theirs}` : undefined;
}

function handlersFor(table: Table): ProjectionHandlers[] {
  const purges = ownersOf(table).map(
    (owner): ProjectionHandlers => ({
      MemberDataPurged({ data }, rows) {
        const statement = purgeOf(table, owner, data.memberId);
        if (statement) rows.run(statement);
      },
    }),
  );
  const { name, partOf } = table;
  if (!partOf) return purges;
  const deletion: EventType = `${partOf.type}Deleted`;
  const removeParts = (event: Recorded, rows: Rows): void =>
    rows.run(sql`delete from ${raw(name)} where ${raw(partOf.column)} = any(${erasedBy(event)}::uuid[])`);
  return [...purges, { [deletion]: removeParts }];
}

/** The handlers that follow from what a table declares. */
export const dutiesOf: (table: Table) => ProjectionHandlers[] = memoize(handlersFor);
