import type { SchemaElement } from 'hyparquet-writer';
import { z } from 'zod';
import { type EventType, eventSchemas } from '../../domain/events.ts';
import { type EventSchema, id, instant } from '../../domain/schema.ts';
import type { ExportedEvent } from './select.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;
type Fields = Readonly<Record<string, unknown>>;

interface Storage {
  /** Its part of the file's schema, which is a tree in the order of a walk. */
  elements(name: string): SchemaElement[];
  convert(value: unknown): unknown;
}

export interface Column {
  readonly name: string;
  readonly elements: readonly SchemaElement[];
  valueIn(event: ExportedEvent): unknown;
}

const leaf = (
  element: Omit<SchemaElement, 'name'>,
  convert = (value: unknown): unknown => value,
): Storage => ({
  elements: (name) => [{ name, repetition_type: 'OPTIONAL', ...element }],
  convert,
});

const toDate = (value: unknown): Date => new Date(value as string);

const AS_JSON = leaf({ type: 'BYTE_ARRAY', converted_type: 'JSON' });
/** By JSON Schema's format, or else by its type. */
const LEAVES: Readonly<Record<string, Storage>> = {
  uuid: leaf({ type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, logical_type: { type: 'UUID' } }),
  'date-time': leaf(
    {
      type: 'INT64',
      converted_type: 'TIMESTAMP_MILLIS',
      logical_type: { type: 'TIMESTAMP', unit: 'MILLIS', isAdjustedToUTC: true },
    },
    toDate,
  ),
  date: leaf({ type: 'INT32', converted_type: 'DATE' }, toDate),
  string: leaf({ type: 'BYTE_ARRAY', converted_type: 'UTF8' }),
  integer: leaf({ type: 'INT64' }, (value) => BigInt(value as number)),
  number: leaf({ type: 'DOUBLE' }),
  boolean: leaf({ type: 'BOOLEAN' }),
};

const listOf = (item: Storage): Storage => ({
  elements: (name) => [
    { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    ...item.elements('element'),
  ],
  convert: (values) => (values as unknown[]).map(item.convert),
});

function storageOf(schema: JsonSchema): Storage {
  const [only, ...others] = schema.anyOf?.filter(({ type }) => type !== 'null') ?? [];
  if (only && others.length === 0) return storageOf(only);
  const type = String([schema.type].flat().filter((each) => each !== 'null'));
  if (type !== 'array') return LEAVES[schema.format ?? ''] ?? LEAVES[type] ?? AS_JSON;
  const item = storageOf((schema.items ?? {}) as JsonSchema);
  return item === AS_JSON ? AS_JSON : listOf(item);
}

function columnsFrom(
  shape: z.ZodRawShape,
  partOf: (event: ExportedEvent) => object,
  nameOf: (field: string) => string = String,
): Column[] {
  const { properties = {} } = z.toJSONSchema(z.object(shape));
  return Object.entries(properties).map(([field, schema]) => {
    const { elements, convert } = storageOf(schema as JsonSchema);
    return {
      name: nameOf(field),
      elements: elements(nameOf(field)),
      valueIn(event): unknown {
        const value = (partOf(event) as Fields)[field] ?? null;
        return value === null ? null : convert(value);
      },
    };
  });
}

const ENVELOPE = {
  id,
  stream: z.string(),
  revision: z.int(),
  position: z.string(),
  type: z.string(),
  time: instant,
};
const METADATA = {
  commandId: id,
  actorId: id,
  impersonatorId: id,
  causeId: id,
  requestId: z.string(),
  importedAt: instant,
  keyId: id,
};

/** Personal fields have their columns in every export, so that all files of a type are alike. */
export function columnsOf(type: EventType): Column[] {
  const { facts, personal }: EventSchema = eventSchemas[type];
  const nameOf = (field: string): string =>
    field in ENVELOPE || field in METADATA ? `data_${field}` : field;
  return [
    ...columnsFrom(ENVELOPE, (event) => event),
    ...columnsFrom({ ...facts.shape, ...personal?.fields.shape }, ({ data }) => data, nameOf),
    ...columnsFrom(METADATA, ({ metadata }) => metadata),
  ];
}
