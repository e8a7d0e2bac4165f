import fc from 'fast-check';
import { derivedId } from '../../src/domain/ids.ts';
import { alternativesOf, fieldsOf, type JsonSchema, partOf } from './fields.ts';

export const SAMPLE_TIME = '2025-01-02T03:04:05.678Z';

const FORMATTED: Record<string, string> = {
  'date-time': SAMPLE_TIME,
  date: '1990-01-02',
  time: '03:04:05',
  email: 'sample@example.com',
  uri: 'https://example.com/sample',
};

function sampleText({ format = '', pattern, minLength = 0, maxLength }: JsonSchema, path: string): unknown {
  if (format === 'uuid') return derivedId('sample', path);
  if (format in FORMATTED) return FORMATTED[format];
  if (pattern) return fc.sample(fc.stringMatching(new RegExp(pattern)), { seed: 1, numRuns: 1 })[0];
  return `sample ${path.split('.').at(-1)} é`.padEnd(minLength, '.').slice(0, maxLength);
}

function sampleNumber(schema: JsonSchema): number {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum } = schema;
  const step = schema.type === 'integer' ? 1 : 0.25;
  const lowest = typeof exclusiveMinimum === 'number' ? exclusiveMinimum + step : minimum;
  const highest = typeof exclusiveMaximum === 'number' ? exclusiveMaximum - step : maximum;
  return Math.min(Math.max(3 * step, lowest), highest);
}

function sampleList({ prefixItems, items, minItems = 1 }: JsonSchema, path: string): unknown[] {
  const parts = prefixItems ?? Array.from({ length: Math.max(minItems, 1) }, () => items);
  return parts.map((part, index) => sampleOf(partOf(part), `${path}[${index}]`));
}

function sampleObject(schema: JsonSchema, path: string): object {
  const fields = fieldsOf(schema);
  if (schema.propertyNames) {
    const keys = partOf(schema.propertyNames);
    const names = keys.enum ?? [sampleOf(keys, `${path}.key`)];
    for (const name of names) fields.push([String(name), partOf(schema.additionalProperties)]);
  }
  return Object.fromEntries(fields.map(([name, field]) => [name, sampleOf(field, `${path}.${name}`)]));
}

/** A made-up value with every optional field filled, so that dropping any field later shows. */
export function sampleOf(schema: JsonSchema, path: string): unknown {
  const alternative = alternativesOf(schema)?.find(({ type }) => type !== 'null');
  if (alternative) return sampleOf(alternative, path);
  if (schema.const !== undefined) return schema.const;
  if (schema.enum) return schema.enum[0];
  switch (schema.type) {
    case 'object':
      return sampleObject(schema, path);
    case 'array':
      return sampleList(schema, path);
    case 'integer':
    case 'number':
      return sampleNumber(schema);
    case 'boolean':
      return true;
    case 'null':
      return null;
    default:
      return sampleText(schema, path);
  }
}
