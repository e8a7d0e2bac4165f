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

interface Operation {
  parameters?: { required?: boolean; schema: Schema; example?: unknown }[];
  requestBody?: { content: Record<string, { schema: Schema; example?: unknown }> };
}

/** The explorer sends the id of whoever has signed in, in its place. */
export const OWN_ID = '00000000-0000-0000-0000-000000000000';

const PASSWORD = 'a sample password';
const SAMPLES: Readonly<Record<string, unknown>> = {
  email: 'sample@example.com',
  newEmail: 'other.sample@example.com',
  username: 'sample',
  fullName: 'Sample Member',
  password: PASSWORD,
  currentPassword: PASSWORD,
  newPassword: 'another sample password',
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

function sampleOf(name: string, field: Schema): unknown {
  if (name in SAMPLES) return SAMPLES[name];
  if (field.items) return [sampleOf(name, field.items)];
  if (field.enum) return field.enum[0];
  if (OBTAINED.test(name) || field.format === 'uuid') return `<your ${name}>`;
  if (field.type === 'integer' || field.type === 'number') return Math.max(field.minimum ?? 1, 1);
  return field.type === 'boolean' ? true : `A sample ${name}`;
}

function exampleOf({ properties = {}, required = [] }: Schema): Record<string, unknown> {
  const fields = Object.entries(properties);
  const needed = fields.filter(([name]) => required.includes(name) || MAIN_FIELDS.test(name));
  return Object.fromEntries(needed.map(([name, field]) => [name, sampleOf(name, field)]));
}

/** The few bodies that are no object: a list of ids, or a row version. */
const wholeBodyOf = ({ items }: Schema): unknown => (items ? [] : '<your rowVersion>');

/** A copy of the OpenAPI document, in which each request has the least that works. */
export function withExamples(document: object): object {
  const copy: { paths: Record<string, Record<string, Operation>> } = JSON.parse(JSON.stringify(document));
  for (const { parameters = [], requestBody } of Object.values(copy.paths).flatMap(
    Object.values<Operation>,
  )) {
    for (const parameter of parameters) {
      if (parameter.required && parameter.schema.description?.includes("caller's own"))
        parameter.example = OWN_ID;
    }
    for (const [type, content] of Object.entries(requestBody?.content ?? {})) {
      const example = exampleOf(content.schema);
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
