import { kindOf, OWN_ID, placeholderFor } from './ids.ts';

// Left to itself, the explorer fills every field with an invented value, which the server then refuses.

interface Schema {
  type?: string;
  format?: string;
  description?: string;
  enum?: unknown[];
  minimum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  default?: unknown;
}

interface Parameter {
  name: string;
  required?: boolean;
  schema: Schema;
  example?: unknown;
}

interface Operation {
  parameters?: Parameter[];
  requestBody?: { content: Record<string, { schema: Schema; example?: unknown }> };
}

const PASSWORD = 'a sample password';
const SAMPLES: Readonly<Record<string, unknown>> = {
  email: 'sample@example.com',
  newEmail: 'other.sample@example.com',
  username: 'sample',
  fullName: 'Sample Member',
  password: PASSWORD,
  currentPassword: PASSWORD,
  newPassword: 'another sample password',
  q: 'sample',
  tag: 'sample',
  slug: 'a-sample-title',
  siteName: 'Kith',
  sendAt: '2099-01-01T09:00:00Z',
  startsAt: '2099-01-01T09:00:00Z',
  url: 'https://example.com/kith',
  secret: 'a sample secret, to be replaced',
};
/** Optional fields without which a call would say nothing. */
const MAIN_FIELDS =
  /^(caption|content|title|bio|location|fullName|endpoint|siteName|recipientId|currentPassword|password)$/;
/** What only an earlier answer, a mail or a device can give. */
const OBTAINED = /(Ids?|^id|[tT]oken|^code|Key|^rowVersion|^p256dh|^auth|^endpoint|^provider)$/;

function sampleOf(name: string, field: Schema, path: string): unknown {
  if (name in SAMPLES) return SAMPLES[name];
  if (field.items) return [sampleOf(name, field.items, path)];
  if (field.enum) return field.enum[0];
  if (OBTAINED.test(name) || field.format === 'uuid') return `<your ${kindOf(name, path)}>`;
  if (field.type === 'integer' || field.type === 'number') return Math.max(field.minimum ?? 1, 1);
  return field.type === 'boolean' ? true : `A sample ${name}`;
}

function exampleOf({ properties = {}, required = [] }: Schema, path: string): Record<string, unknown> {
  const fields = Object.entries(properties);
  const needed = fields.filter(([name]) => required.includes(name) || MAIN_FIELDS.test(name));
  return Object.fromEntries(needed.map(([name, field]) => [name, sampleOf(name, field, path)]));
}

/** The few bodies that are no object: a list of ids, or a row version. */
const wholeBodyOf = ({ items }: Schema): unknown => (items ? [] : '<your rowVersion>');

function parameterOf({ name, schema }: Parameter, path: string): unknown {
  if (schema.description?.includes("caller's own")) return OWN_ID;
  return placeholderFor(kindOf(name, path)) ?? SAMPLES[name] ?? schema.enum?.[0];
}

/** A copy of the OpenAPI document, in which each request has the least that works. */
export function withExamples(document: object): object {
  const copy: { paths: Record<string, Record<string, Operation>> } = JSON.parse(JSON.stringify(document));
  const operations = Object.entries(copy.paths).flatMap(([path, methods]) =>
    Object.values(methods).map((operation) => ({ path, ...operation })),
  );
  for (const { path, parameters = [], requestBody } of operations) {
    for (const parameter of parameters)
      if (parameter.required) parameter.example = parameterOf(parameter, path);
    for (const [type, content] of Object.entries(requestBody?.content ?? {})) {
      const example = exampleOf(content.schema, path);
      if (type === 'application/json') {
        content.example = content.schema.properties ? example : wholeBodyOf(content.schema);
        continue;
      }
      // A form is filled from each field's default. An empty one counts as absent.
      for (const [name, field] of Object.entries(content.schema.properties ?? {})) {
        field.default = example[name] ?? field.default ?? (field.items ? [] : '');
      }
    }
  }
  return copy;
}
