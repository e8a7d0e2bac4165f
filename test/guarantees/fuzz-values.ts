import fc from 'fast-check';

const nested = (depth) => JSON.parse(`${'['.repeat(depth)}${']'.repeat(depth)}`);

/** Text that is valid, but that SQL, a search, a pattern, a header or a page might take for its own. */
const AWKWARD_TEXT = [
  'Hello',
  "'; select 1; --",
  '%_\\',
  '\\',
  '\\u0000',
  'a & !b | (c:* <->',
  '$1 $& {b} ?',
  '<b>&amp;</b>]]>',
  'one\r\nBcc: two',
  '#tag #हिन्दी #ｔｅｓｔ @owner_1 @',
  '#',
  '👨‍👩‍👧‍👦',
  '\u202eİßǆ\ufeff\uffff',
  '\u0301\u200d',
  '\u0001\u001e\u007f',
  'ﷺ'.repeat(60),
  '__proto__',
  'constructor',
  '-1',
];

const JUNK = [
  ...[null, true, 0, -1, 1.5, 2 ** 31, 2 ** 53, 1e308, '', ' ', 'NaN', '1e3', '9'.repeat(30)],
  ...['a\0b', '\ud800', 'x'.repeat(6000), '0000-00-00', '2023-02-30', '9999-12-31T23:59:59-23:59'],
  ...[[], [null], [[]], {}, { toString: 1 }, { 'a\0': 1 }, JSON.parse('{"__proto__":{"a":1}}'), nested(500)],
];

export const junk = fc.constantFrom(...JUNK, ...AWKWARD_TEXT);
export const notText = fc.constantFrom(null, true, 1, [], {});

const cursor = fc
  .array(fc.constantFrom(0, 1, -1, 2 ** 31, 10 ** 15 - 1, 1 - 10 ** 15), { minLength: 1, maxLength: 5 })
  .map((numbers) => Buffer.from(numbers.join()).toString('base64url'));

const moment = fc.date({ min: new Date('1900-01-01'), max: new Date('9998-12-31'), noInvalidDate: true });

const BY_FORMAT = {
  uuid: fc.uuid(),
  email: fc.nat().map((number) => `someone${number}@example.com`),
  date: moment.map((date) => date.toISOString().slice(0, 10)),
  'date-time': moment.map((date) => date.toISOString()),
};

const BY_NAME = {
  cursor,
  changedSince: cursor,
  page: fc.constantFrom(1, 1, 2, 2 ** 31 - 1),
  timeZone: fc.constantFrom('Asia/Kolkata', 'utc', '+05:30', 'Etc/GMT+12'),
  backgroundColor: fc.constantFrom('#abc', '1A2B3C'),
  rowVersion: fc.constantFrom('AAAAAAAAAAA=', '//////////8=', 'AA=='),
};

function textOf({ pattern, maxLength = 200 }) {
  const longest = fc
    .constantFrom('x', '語', '#a ')
    .map((unit) => unit.repeat(maxLength).slice(0, Math.min(maxLength, 5000)));
  const free = [
    fc.constantFrom(...AWKWARD_TEXT),
    fc.constantFrom(...AWKWARD_TEXT),
    fc.string({ unit: 'grapheme' }),
    longest,
  ];
  try {
    return pattern ? fc.stringMatching(new RegExp(pattern)) : fc.oneof(...free);
  } catch {
    return fc.oneof(...free);
  }
}

function numberOf({ type, minimum: min = -1000, maximum: max = 1000 }) {
  const between = type === 'integer' ? fc.integer({ min, max }) : fc.double({ min, max, noNaN: true });
  return fc.oneof(fc.constantFrom(min, max, Math.min(Math.max(min, 3), max)), between);
}

/** Values that fit a JSON Schema. `known(name, schema)` may supply a field's values itself. */
export function valuesOf(schema, name, known) {
  const chosen = known(name, schema) ?? BY_NAME[name] ?? BY_FORMAT[schema.format];
  if (chosen && schema.type !== 'array') return chosen;
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return fc.oneof(...options.map((option) => valuesOf(option, name, known)));
  if (schema.enum || 'const' in schema) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([key, field]) => [
      key,
      valuesOf(field, key, known),
    ]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
  }
  const byType = {
    string: () => textOf(schema),
    integer: () => numberOf(schema),
    number: () => numberOf(schema),
    boolean: () => fc.boolean(),
    null: () => fc.constant(null),
    array: () => fc.array(valuesOf(schema.items ?? {}, name, known), { maxLength: 3 }),
    object: () => fc.dictionary(fc.constantFrom(...AWKWARD_TEXT), junk, { maxKeys: 2 }),
  };
  return byType[schema.type]?.() ?? junk;
}
