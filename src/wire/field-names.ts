import { isDeepStrictEqual } from 'node:util';
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { invalid } from '../domain/refusal.ts';

type Schema = z.core.$ZodType;
type Shape = Readonly<Record<string, Schema>>;
type Values = Record<string, unknown>;

const AUDIENCE_MARK = 'x-decides-audience';
/** What other APIs call the field that decides who may see. */
const OTHER_AUDIENCE_NAMES = ['visibility', 'privacy', 'audience', 'isprivate', 'ispublic'];
const LONGEST_SLIP = 2;
const LONGEST_NAME = 40;

/** Marks a field that decides who may see something, so that a slip in its name is refused and not ignored. */
export function decidesAudience<Field extends z.ZodType>(field: Field): Field {
  return field.meta({ [AUDIENCE_MARK]: true });
}

/** A schema, and each that it wraps: under an optional, a default or a transformation. */
function layersOf(schema: Schema | undefined): Schema[] {
  if (!schema) return [];
  if (schema instanceof z.ZodPipe)
    return [schema, ...layersOf(schema.in instanceof z.ZodTransform ? schema.out : schema.in)];
  return [schema, ...layersOf((schema._zod.def as { innerType?: Schema }).innerType)];
}

function shapeOf(schema: Schema | undefined): Shape | undefined {
  return layersOf(schema).find((layer) => layer instanceof z.ZodObject)?.shape;
}

export const isObject = (value: unknown): value is Values =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The field that decides who may see, if an unknown name could have been meant for it. */
export function audienceFieldLike(schema: Schema | undefined, unknownName: string): string | undefined {
  const marked = Object.entries(shapeOf(schema) ?? {})
    .filter(([, field]) => layersOf(field).some((layer) => z.globalRegistry.get(layer)?.[AUDIENCE_MARK]))
    .map(([name]) => name);
  const letters = unknownName
    .slice(0, LONGEST_NAME)
    .toLowerCase()
    .replace(/[^\p{L}]/gu, '');
  const alike = marked.find((name) => distance(name.toLowerCase(), letters) <= LONGEST_SLIP);
  return alike ?? (OTHER_AUDIENCE_NAMES.includes(letters) ? marked[0] : undefined);
}

function declaredName(shape: Shape, name: string): string | undefined {
  if (Object.hasOwn(shape, name)) return name;
  const lowerCase = name.toLowerCase();
  return Object.keys(shape).find((declared) => declared.toLowerCase() === lowerCase);
}

/** Gives the fields that the schema declares, spelled as it spells them, at any depth. */
export function declaredFields(schema: Schema, given: unknown): unknown {
  if (typeof given !== 'object') return given;
  const shape = isObject(given) && shapeOf(schema);
  if (!shape) return given;

  const fields: Values = {};
  for (const [name, sent] of Object.entries(given)) {
    const declared = declaredName(shape, name);
    if (!declared) {
      const meant = audienceFieldLike(schema, name);
      if (meant) throw invalid(name.slice(0, LONGEST_NAME), `There is no such field. Did you mean ${meant}?`);
      continue;
    }
    const value = declaredFields(shape[declared] as Schema, sent);
    if (declared in fields && !isDeepStrictEqual(fields[declared], value))
      throw invalid(declared, 'This was sent in two spellings, which disagree.');
    fields[declared] = value;
  }
  return fields;
}

/** An object of which nothing is understood would be answered as if it had been acted on. */
export function requireKnownField(schema: Schema, given: unknown): void {
  const shape = isObject(given) && shapeOf(schema);
  if (!shape) return;
  const names = Object.keys(given);
  if (names.length === 0 || names.some((name) => declaredName(shape, name))) return;
  const [first = ''] = names;
  throw invalid(
    first.slice(0, LONGEST_NAME),
    `There is no such field. Send ${Object.keys(shape).join(', ')}.`,
  );
}
