import { countGraphemes } from 'unicode-segmenter/grapheme';
import { z } from 'zod';
import { cleanName } from '../domain/accounts/names.ts';
import { declaredFields } from './field-names.ts';
import { withoutBlanks } from './input.ts';

// Schemas for input. They take what people and their tools really send, and give one clean form.

const required = (expected: string) => ({
  error: ({ input }: { input?: unknown }): string =>
    input === undefined ? 'This is required.' : `This must be ${expected}.`,
});

/** Tidies a value before it is checked. Without `nonoptional` it would be documented as one that may be left out. */
function lenient<Output>(tidy: (value: unknown) => unknown, schema: z.ZodType<Output>): z.ZodType<Output> {
  return z.preprocess(tidy, schema).nonoptional();
}

/** The longest emoji take about 35 bytes, but marks can be piled on one letter without end. */
const BYTES_PER_CHARACTER = 48;

/** Any text that can be stored. */
export const storable: z.ZodString = z
  .string(required('text'))
  .refine((value) => !value.includes('\0') && value.isWellFormed(), {
    error: 'Text cannot hold NUL or half of a surrogate pair.',
    abort: true,
  });

function fits(value: string, most: number): boolean {
  if (value.length <= most) return true;
  return Buffer.byteLength(value) <= most * BYTES_PER_CHARACTER && countGraphemes(value) <= most;
}

function upTo(most: number, schema: z.ZodString): z.ZodString {
  return schema
    .refine((value) => fits(value, most), `The limit is ${most} characters.`)
    .meta({ maxLength: most });
}

function filled(schema: z.ZodString): z.ZodString {
  return schema.refine((value) => value.trim() !== '', 'This cannot be empty.');
}

/** Kept as typed. Its length is counted as people would count it. */
export function text(most: number): z.ZodString {
  return upTo(most, storable);
}

export function filledText(most: number): z.ZodString {
  return filled(text(most));
}

/** A name, title or query: the white space around it means nothing. */
export function label(most: number): z.ZodString {
  return filled(upTo(most, storable.trim()));
}

/** A label that others pick things by, so that some of it must show. */
export function heading(most: number): z.ZodString {
  return label(most).refine(
    (value) => value === '' || cleanName(value) !== '',
    'This needs a character that can be seen.',
  );
}

/** What someone or something is called. It may be left empty, but not made of what cannot be seen. */
export function nameOrBlank(most: number): z.ZodString {
  return text(most)
    .refine(
      (value) => value.trim() === '' || cleanName(value) !== '',
      'A name needs a character that can be seen.',
    )
    .overwrite(cleanName);
}

export function displayName(most: number): z.ZodString {
  return filled(nameOrBlank(most));
}

export const guid: z.ZodType<string> = z
  .string(required('a GUID'))
  .trim()
  .toLowerCase()
  .regex(z.regexes.guid, 'This must be a GUID.')
  .meta({ format: 'uuid' });

/** An id that can only be the caller's own. Naming anyone else is forbidden. */
export const callerId: z.ZodType<string> = guid.meta({ description: "The caller's own id." });

/** One of some words, in any case, or another word for one of them. */
export function choice<const Word extends string>(
  words: readonly Word[],
  synonyms: Readonly<Record<string, Word>> = {},
): z.ZodType<Word> {
  const spellings = new Map([
    ...words.map((word): [string, Word] => [word.toLowerCase(), word]),
    ...Object.entries(synonyms),
  ]);
  const respell = (value: unknown): unknown =>
    typeof value === 'string' ? (spellings.get(value.trim().toLowerCase()) ?? value) : value;
  const others = Object.keys(synonyms);
  const word = z.enum(words, required(`one of ${words.join(', ')}`));
  return lenient(respell, others.length > 0 ? word.meta({ 'x-synonyms': others }) : word);
}

const BOOLEAN_WORDS = new Map([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

export const flag: z.ZodType<boolean> = lenient(
  (value) => (typeof value === 'string' ? (BOOLEAN_WORDS.get(value.trim().toLowerCase()) ?? value) : value),
  z.boolean(required('true or false')),
);

const INT32_MAX = 2 ** 31 - 1;

export function wholeNumber(least: number, most: number = INT32_MAX): z.ZodType<number> {
  const error = required(`a whole number from ${least} to ${most}`);
  return lenient(
    (value) => (typeof value === 'string' && /^\s*-?\d+\s*$/.test(value) ? Number(value) : value),
    z.int(error).min(least, error).max(most, error),
  );
}

/** An array; or, from a form or a query, a repeated field, a list with commas or the JSON of an array. */
function several<Item>(
  item: z.ZodType<Item>,
  most: number,
  expected: string,
  noun: string,
): z.ZodType<Item[]> {
  const split = (value: unknown): unknown =>
    typeof value === 'string' ? (value.match(/[^\s,[\]"]+/g) ?? []) : value;
  // One too many is enough to refuse, and spares checking the rest.
  const cutShort = (value: unknown): unknown => (Array.isArray(value) ? value.slice(0, most + 1) : value);
  return lenient(
    (value) => cutShort(split(value)),
    z.array(item, required(expected)).max(most, `The limit is ${most} ${noun}.`),
  );
}

export function guids(most: number): z.ZodType<string[]> {
  return several(guid, most, 'a list of GUIDs', 'ids');
}

export function choices<const Word extends string>(words: readonly Word[]): z.ZodType<Word[]> {
  return several(choice(words), words.length, 'a list', 'values');
}

/** An object, which a form can only send as JSON in one field. */
export function jsonInForms<Output>(schema: z.ZodType<Output>): z.ZodType<Output> {
  return lenient((value) => {
    try {
      return withoutBlanks(
        typeof value === 'string' ? declaredFields(schema, JSON.parse(value)) : value,
        null,
      );
    } catch {
      return value;
    }
  }, schema);
}

export const email: z.ZodType<string> = storable
  .trim()
  .max(254, { error: 'The limit is 254 characters.', abort: true })
  .regex(
    /^[^\s@"<>,;:\p{Cc}]+@[^\s@"<>,;:.\p{Cc}]+(\.[^\s@"<>,;:.\p{Cc}]+)+$/u,
    'This must be an email address.',
  )
  .meta({ format: 'email', pattern: undefined });

export function username(most: number): z.ZodType<string> {
  return z
    .string(required('text'))
    .trim()
    .regex(new RegExp(`^[A-Za-z0-9_]{3,${most}}$`), `A username is 3 to ${most} letters, digits or "_".`);
}

function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}

export const timeZone: z.ZodType<string> = label(64).refine(
  isTimeZone,
  'This must be a time zone, such as Asia/Kolkata.',
);

export const timeOfDay: z.ZodType<string> = z
  .string(required('a time of day'))
  .trim()
  .regex(/^([01]?\d|2[0-3]):[0-5]\d(:00)?$/, 'This must be a time of day as HH:mm, from 00:00 to 23:59.')
  .transform((time) => time.replace(/^(\d):/, '0$1:').slice(0, 5));

export const dateOrTime = z
  .union(
    [
      z.iso.date(),
      z.iso.datetime({ offset: true, local: true }),
      z.iso.datetime({ offset: true, precision: z.TimePrecision.Minute }),
    ],
    required('an ISO 8601 date or time'),
  )
  .refine((value) => value >= '1900' && value < '9999', 'This date is out of range.');

/** A time of day, if there is one, is dropped. */
export const calendarDate: z.ZodType<string> = dateOrTime.transform((value) => value.slice(0, 10));

function moment(timeOfBareDate: string): z.ZodType<Date> {
  return dateOrTime.transform((value) => {
    if (!value.includes('T')) return new Date(`${value}T${timeOfBareDate}Z`);
    return new Date(/(Z|[+-]\d\d:\d\d)$/.test(value) ? value : `${value}Z`);
  });
}

/** In UTC unless it says otherwise. A bare date means the start of that day. */
export const instant: z.ZodType<Date> = moment('00:00:00.000');
/** As `instant`, but a bare date means the end of that day. */
export const lastInstant: z.ZodType<Date> = moment('23:59:59.999');

/** A JSON object of the sender's own making. */
export const freeObject: z.ZodType<Record<string, unknown>> = z
  .record(z.string(), z.unknown(), required('an object'))
  .refine((value) => isStorable(value, 8), 'This is nested too deeply, or holds text that cannot be stored.');

function isStorable(value: unknown, depth: number): boolean {
  if (typeof value === 'string') return storable.safeParse(value).success;
  if (typeof value !== 'object' || value === null) return true;
  return (
    depth > 0 && Object.entries(value).every((entry) => entry.every((part) => isStorable(part, depth - 1)))
  );
}

/** In a response. */
export const id: z.ZodGUID = z.guid();
export const timestamp: z.ZodISODateTime = z.iso.datetime();
