import { randomUUID } from 'node:crypto';
import { PASSWORD } from '../support/service.ts';
import { addressOf, inputsOf, isForStaff, meaningOf, nameOf } from './inputs.ts';
import { MEMBER_NAMES, THINGS } from './things.ts';

const FIRST_ROW_VERSION = Buffer.alloc(8).toString('base64');
const BY_NAME = {
  password: PASSWORD,
  currentPassword: PASSWORD,
  newPassword: PASSWORD,
  choices: [0],
  startsAt: '2099-01-01T00:00:00Z',
  rowVersion: FIRST_ROW_VERSION,
};
const BY_FORMAT = { email: 'someone@example.com', 'date-time': '2099-01-01T00:00:00Z', date: '2099-01-01' };

/** Optional, but without them most requests have nothing to do. */
const USUAL = ['caption', 'content', 'body', 'password', 'currentPassword', 'names'];

/** Every field of a route, wherever it goes. A body that is no object is one field, named `body`. */
function allFieldsOf(route) {
  const { fields, body } = inputsOf(route);
  const { properties = body ? { body } : {}, required = [] } = body ?? {};
  const inBody = Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    place: 'body',
    isRequired: required.includes(name),
  }));
  return [...fields, ...inBody].map((field) => ({ ...field, meaning: meaningOf(route, field.name) }));
}

function plainValue(route, { name, meaning, schema }, { partner, outwardValue }) {
  const known =
    outwardValue(route, name, schema) ?? BY_NAME[name] ?? BY_FORMAT[schema.format] ?? schema.enum?.[0];
  if (known !== undefined) return known;
  if (name === 'names') return ['analytics'];
  if (name === 'body' && schema.anyOf) return FIRST_ROW_VERSION;
  if (schema.type === 'array')
    return [plainValue(route, { name: 'userId', schema: schema.items }, { partner, outwardValue })];
  if (MEMBER_NAMES.includes(name)) return partner.id;
  if (schema.format === 'uuid') {
    if (isForStaff(route) || name === 'targetId' || route.path.startsWith('/api/Groups')) return randomUUID();
    throw new Error(
      `The access test cannot make a "${meaning}" for ${nameOf(route)}. Add a maker to things.ts.`,
    );
  }
  return (
    { integer: Math.max(schema.minimum ?? 1, 1), number: 1, boolean: true, object: {} }[schema.type] ??
    'Hello'
  );
}

/** A valid request to a route. `thing` is the field that names a possession, if it has one. */
export function requestTo(route, cast) {
  const fields = allFieldsOf(route);
  const thing = fields.find(
    ({ meaning, isRequired, place }) => THINGS[meaning] && (isRequired || place === 'body'),
  );
  const claim = fields.find(({ namesCaller }) => namesCaller);
  const sent = fields.filter(
    (field) => field.isRequired || field === thing || field === claim || USUAL.includes(field.name),
  );

  function send(client, { value, claimed = client.id ?? randomUUID(), headers } = {}) {
    const valueFor = (field) => {
      if (field === thing) return value;
      return field.namesCaller ? claimed : plainValue(route, field, cast);
    };
    const valuesOf = (some) => Object.fromEntries(some.map((field) => [field.name, valueFor(field)]));
    const body = valuesOf(sent.filter(({ place }) => place === 'body'));
    const address = addressOf(route, valuesOf(sent.filter(({ place }) => place !== 'body')));
    const isWhole = Object.keys(body).join() === 'body';
    return client.call(route.method, address, route.body && (isWhole ? body.body : body), headers);
  }

  const nothing = thing?.schema.type === 'integer' ? 2 ** 31 - 1 : randomUUID();
  return { thing, claim, nothing, send };
}
