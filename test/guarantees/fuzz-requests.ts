import fc from 'fast-check';
import { formOf } from '../support/media.ts';
import { junk, notText, valuesOf } from './fuzz-values.ts';
import { addressOf, inputsOf, meaningOf } from './inputs.ts';
import { MEMBER_NAMES, THINGS } from './things.ts';

const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 7 }, { arbitrary: rare, weight: 1 });
const isRecord = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Real things for the fields that name one, so that requests get past "not found". */
export async function knownValuesFor(route, names, cast) {
  const { caller, partner, outwardValue } = cast;
  const real = { password: caller.password, currentPassword: caller.password };
  for (const name of MEMBER_NAMES) real[name] = partner.id;
  for (const name of ['taggedUserIds', 'allowedUserIds', 'senderId', 'targetId']) real[name] = partner.id;
  for (const name of names) {
    const make = THINGS[meaningOf(route, name)];
    if (make) real[name] = await make(cast, true);
  }
  return (name, schema) => {
    const outward = outwardValue(route, name, schema);
    if (outward) return fc.constant(outward);
    if (!Object.hasOwn(real, name)) return undefined;
    return mostly(fc.constant(real[name]), fc.constantFrom(caller.id, partner.id));
  };
}

/** Spoils one field, or leaves it out. One that leads outside never gets any other text. */
export function spoiled(values, schemas, leadsOutside) {
  const names = Object.keys(schemas);
  if (names.length === 0) return values;
  const change = fc.constantFrom(...names).chain((name) =>
    fc.record({
      [name]: mostly(leadsOutside(name, schemas[name]) ? notText : junk, fc.constant(undefined)),
    }),
  );
  return fc.tuple(values, change).map(([valid, changed]) => ({ ...valid, ...changed }));
}

const asField = (value) => (typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed();

function encoded(route, body, encoding, file) {
  if (encoding === 'json' || !isRecord(body)) return body;
  const fields = Object.entries(body)
    .filter(([, value]) => value !== undefined)
    .flatMap(([name, value]) => [value].flat().map((each) => [name, asField(each)]));
  if (encoding === 'form') return new URLSearchParams(fields);
  return formOf(...fields, ...(route.files && file ? [[route.files.field, file]] : []));
}

/** `{address, body, headers}` for a route: half of them fit its schemas, and the rest are off in one place. */
export async function requestsTo(route, cast, files) {
  const { fields, body: bodySchema = route.files && { properties: {} } } = inputsOf(route);
  const bodyFields = bodySchema?.properties ?? {};
  const known = await knownValuesFor(
    route,
    [...fields.map(({ name }) => name), ...Object.keys(bodyFields)],
    cast,
  );
  const leadsOutside = (name, schema) => cast.outwardValue(route, name, schema) !== undefined;

  const properties = Object.fromEntries(
    fields.map(({ name, schema, namesCaller }) => [name, namesCaller ? { const: cast.caller.id } : schema]),
  );
  const required = fields.filter(({ isRequired }) => isRequired).map(({ name }) => name);
  const address = valuesOf({ properties, required }, '', (name, schema) =>
    'const' in schema ? undefined : known(name, schema),
  );
  const body = bodySchema ? valuesOf(bodySchema, 'body', known) : fc.constant(undefined);
  const badAddress = spoiled(address, properties, leadsOutside).map((values) => {
    // An empty segment, or one of dots, would lead to another route.
    for (const { name, place } of fields)
      if (place === 'path' && /^\.*$/.test(asField(values[name] ?? ''))) values[name] = '-';
    return values;
  });
  const badBody = mostly(spoiled(body, bodyFields, leadsOutside), notText);

  const parts = [
    fc.tuple(address, body),
    ...(fields.length > 0 ? [fc.tuple(badAddress, body)] : []),
    ...(bodySchema ? [fc.tuple(address, bodySchema.properties ? badBody : junk)] : []),
  ];
  const encodings = route.files
    ? ['json', 'multipart', 'multipart']
    : ['json', 'json', 'json', 'form', 'multipart'];
  const key = fc.option(fc.constantFrom('again', 'é', 'k'.repeat(300)), { freq: 2 });
  return fc
    .tuple(
      fc.oneof(parts[0], ...parts),
      fc.constantFrom(...encodings),
      fc.constantFrom(...files),
      mostly(fc.constant(null), key),
    )
    .map(([[values, given], encoding, file, idempotencyKey]) => ({
      address: addressOf(route, values),
      body: encoded(route, given, encoding, file),
      headers: idempotencyKey ? { 'idempotency-key': idempotencyKey } : {},
      shown: `${encoding} ${JSON.stringify(given)?.slice(0, 600)}`,
    }));
}
