import type { TargetType } from '../../domain/moderation/targets.ts';
import type { Sql } from '../../platform/postgres/database.ts';
export interface Column<Value, Optional extends boolean = false> {
  readonly type: string;
  readonly nullable?: boolean;
  /** SQL for the value of a column that a new row leaves out. */
  readonly fallback?: string;
  /** Carries the types only. */
  readonly holds?: [Value, Optional];
}

export const uuid: Column<string> = { type: 'uuid' };
export const text: Column<string> = { type: 'text' };
export const integer: Column<number> = { type: 'integer' };
export const bigint: Column<number> = { type: 'bigint' };
export const real: Column<number> = { type: 'double precision' };
export const timestamp: Column<string> = { type: 'timestamptz' };
export const date: Column<string> = { type: 'date' };
export const uuids: Column<string[]> = { type: 'uuid[]' };
export const integers: Column<number[]> = { type: 'integer[]' };
export const texts: Column<string[]> = { type: 'text[]' };
export const flag: Column<boolean, true> = { type: 'boolean', fallback: 'false' };
export const counter: Column<number, true> = { type: 'integer', fallback: '0' };

export const oneOf = <Value extends string>(): Column<Value> => ({ type: 'text' });
export const json = <Value>(): Column<Value> => ({ type: 'jsonb' });
export const nullable = <Value>({ type }: Column<Value>): Column<Value | null, true> => ({
  type,
  nullable: true,
});

export type Columns = Readonly<Record<string, Column<unknown, boolean>>>;

/** A file in a member's export. It holds their rows, in the order in which they were made. */
export interface Export {
  readonly as: string;
  readonly select: string;
  readonly join?: string;
  readonly where?: string;
}

/** Whose a row is, and what that means for it. */
export interface Owner<Name extends string = string> {
  readonly column: Name;
  /**
   * When they close their account the row is deleted, or is given these values, or this statement runs.
   * `by events`: its own event removes it. `keep`: it holds nothing of theirs but the id, or is the site's.
   */
  readonly purge: 'delete' | 'by events' | 'keep' | { readonly set: string } | ((memberId: string) => Sql);
  readonly exported: Export | false;
}

export interface Table<Shape extends Columns = Columns, Key extends string = string> {
  readonly name: string;
  /** What a row is, and what would mislead a count. With `notes`, it makes the analysts' dictionary. */
  readonly description: string;
  readonly columns: Shape;
  /** For columns that their names do not explain. */
  readonly notes?: Readonly<Record<string, string>>;
  readonly key: readonly Key[];
  readonly owner: 'none' | Owner | readonly Owner[];
  /** The rows go when the item in this column is deleted. Their `text` counts as that item's, in reports and screening. */
  readonly partOf?: {
    readonly type: Exclude<TargetType, 'Member' | 'Group' | 'Event'>;
    readonly column: string;
    readonly text?: string;
  };
  /** A row that is marked `deleted` along with the item in one of these columns loses its own key too. */
  readonly deletedWith?: readonly string[];
  /** Each is what follows "create index on <table>". */
  readonly indexes?: readonly string[];
}

const NAMES_A_MEMBER = /^(member|author|owner|sender)_id$/;

export function table<Shape extends Columns, Key extends keyof Shape & string>(
  definition: Table<Shape, Key> & {
    readonly owner: 'none' | Owner<keyof Shape & string> | readonly Owner<keyof Shape & string>[];
  },
): Table<Shape, Key> {
  const member = Object.keys(definition.columns).find((column) => NAMES_A_MEMBER.test(column));
  if (!definition.owner || (member && definition.owner === 'none'))
    throw new Error(`The table ${definition.name} must declare an owner.`);
  const stray = Object.keys(definition.notes ?? {}).find((column) => !(column in definition.columns));
  if (stray) throw new Error(`The table ${definition.name} has a note on ${stray}, and no such column.`);
  return definition;
}

export const ownersOf = ({ owner }: Table): Owner[] => (owner === 'none' ? [] : [owner].flat());

type Held<Of extends Columns[string]> = NonNullable<Of['holds']>;
type OptionalIn<Shape extends Columns> = {
  [Name in keyof Shape]: Held<Shape[Name]>[1] extends true ? Name : never;
}[keyof Shape];

export type Row<Of extends Table> = { [Name in keyof Of['columns']]: Held<Of['columns'][Name]>[0] };
export type NewRow<Of extends Table> = Omit<Row<Of>, OptionalIn<Of['columns']>> & Partial<Row<Of>>;
export type KeyOf<Of extends Table> = Pick<Row<Of>, Of['key'][number]>;
export type Amounts<Of extends Table> = { [Name in keyof Of['columns']]?: number };

/** The statements that make a table in the first schema of the search path. */
export function definitionOf({ name, columns, key, indexes = [] }: Table): string[] {
  const lines = Object.entries(columns).map(([column, { type, nullable, fallback }]) =>
    [column, type, !nullable && 'not null', fallback && `default ${fallback}`].filter(Boolean).join(' '),
  );
  return [
    `create table ${name} (${lines.join(', ')}, primary key (${key.join(', ')}))`,
    ...indexes.map((index) => `create index on ${name} ${index}`),
  ];
}
