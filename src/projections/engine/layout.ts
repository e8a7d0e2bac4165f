import { createHash } from 'node:crypto';
import pg from 'pg';
import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionGroup } from './projection.ts';
import { definitionOf, type Table } from './table.ts';

const LABEL_PREFIX = 'Kith read model';

const digest = (texts: readonly string[]): string =>
  createHash('sha256').update(texts.join(';')).digest('hex').slice(0, 8);

/** A change to the tables counts as a new version by itself. */
export function versionOf({ version, tables }: Projection): string {
  return `${version}-${digest(tables.flatMap(definitionOf))}`;
}

/** Each table carries this as its comment, so what is known about a table cannot outlive it. */
export function labelOf(group: Pick<ProjectionGroup, 'name'>, projection: Projection): string {
  return `${LABEL_PREFIX} ${group.name}/${projection.name}, version ${versionOf(projection)}`;
}

export const isLabel = (comment: string | null): boolean => comment?.includes(LABEL_PREFIX) ?? false;

export function versionOfGroup(group: ProjectionGroup): string {
  return digest(group.projections.map((projection) => labelOf(group, projection)).sort());
}

export const tablesOf = (projections: readonly Projection[]): Table[] =>
  projections.flatMap(({ tables }) => tables);

export const identifier = (...parts: string[]): Sql => raw(parts.map(pg.escapeIdentifier).join('.'));
export const literal = (text: string): Sql => raw(pg.escapeLiteral(text));

/** The tables of a schema, each with its comment. */
export async function tablesIn(db: Queryable, schema: string): Promise<Map<string, string | null>> {
  const rows = await db.query<{ name: string; comment: string | null }>(sql`
    select relname as name, obj_description(pg_class.oid, 'pg_class') as comment
    from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where nspname = ${schema} and relkind = 'r'`);
  return new Map(rows.map(({ name, comment }) => [name, comment]));
}

/** Nothing if there is no such schema. */
export async function findSchema(
  db: Queryable,
  name: string,
): Promise<{ comment: string | null } | undefined> {
  const [schema] = await db.query<{ comment: string | null }>(
    sql`select obj_description(oid, 'pg_namespace') as comment from pg_namespace where nspname = ${name}`,
  );
  return schema;
}
