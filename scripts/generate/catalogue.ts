import { eventSchemas } from '../../src/domain/events.ts';
import type { EventSchema } from '../../src/domain/schema.ts';
import { alternativesOf, fieldsOf, type JsonSchema, jsonSchemaOf, partOf } from './fields.ts';

export const CATALOGUE_FILE = new URL('../../docs/analysts/events.md', import.meta.url);

const INTRODUCTION = `# Events

Every type of event that the log can hold, with the fields of its \`data\`. \`npm run generate\` writes this page from
the schemas in \`src/domain\`. [The log for analysts](exports.md) says how to read the events, and what is around \`data\`.

A field marked \`?\` may be absent. A personal field is stored encrypted: an export has it only with \`--personal\`, and
never once it has been erased. An event of an older version is read as the version shown here.`;

const FORMAT_NAMES: Record<string, string> = { uuid: 'id', 'date-time': 'time', uri: 'URL' };

const label = (name: string, { required }: JsonSchema): string =>
  `\`${name}\`${required?.includes(name) ? '' : '?'}`;

function describeObject(schema: JsonSchema): string {
  const fields = fieldsOf(schema).map(([name, field]) => `${label(name, schema)}: ${describe(field)}`);
  if (schema.additionalProperties)
    fields.push(`other names: ${describe(partOf(schema.additionalProperties))}`);
  return `{ ${fields.join('; ')} }`;
}

function describe(schema: JsonSchema): string {
  const alternatives = alternativesOf(schema);
  if (alternatives) return alternatives.map(describe).join(' or ');
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (values) return values.map((value) => `\`${value}\``).join(', ');
  if (schema.type === 'object') return describeObject(schema);
  if (schema.type === 'array') return `list of ${describe(partOf(schema.items))}`;
  if (schema.format) return FORMAT_NAMES[schema.format] ?? schema.format;
  return schema.type === 'string' ? 'text' : String(schema.type ?? 'anything');
}

function rowsOf(schema: JsonSchema, personal: string): string[] {
  return fieldsOf(schema).map(
    ([name, field]) => `| ${label(name, schema)} | ${describe(field)} | ${personal} |`,
  );
}

function section([type, { summary, version, facts, personal }]: [string, EventSchema]): string {
  const rows = [
    ...rowsOf(jsonSchemaOf(facts), ''),
    ...(personal ? rowsOf(jsonSchemaOf(personal.fields), 'yes') : []),
  ];
  const table =
    rows.length > 0 ? ['| Field | Holds | Personal |', '|---|---|---|', ...rows] : ['It has no fields.'];
  return [`## ${type}`, '', `${summary} Version ${version}.`, '', ...table].join('\n');
}

export function catalogue(): string {
  const types = Object.entries<EventSchema>(eventSchemas).sort(([one], [other]) => (one < other ? -1 : 1));
  return `${[INTRODUCTION, ...types.map(section)].join('\n\n')}\n`;
}
