// The document gives one spelling of each input. The server takes more, and so should the client's types.

interface Schema {
  enum?: unknown[];
  'x-synonyms'?: string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  type?: string;
}

interface Parameter {
  in: string;
  required?: boolean;
  /** A reference to a shared parameter has none. */
  schema?: Schema;
}

interface Operation {
  parameters?: Parameter[];
  requestBody?: { content: Record<string, { schema: Schema }> };
}

interface Document {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema>; parameters: Record<string, Parameter> };
}

function spellingsOf(word: unknown): unknown[] {
  if (typeof word !== 'string') return [word];
  const [first = '', rest] = [word[0], word.slice(1)];
  return [word, word.toLowerCase(), first.toLowerCase() + rest, first.toUpperCase() + rest];
}

/** Null counts as absent, so whatever an answer gave as null can be sent back. */
const orNull = (schema: Schema): Schema => ({ anyOf: [schema, { type: 'null' }] });

function widen(schema: Schema): Schema {
  const { properties = {}, required = [], items, anyOf = [] } = schema;
  if (schema.enum) {
    schema.enum = [...new Set([...schema.enum, ...(schema['x-synonyms'] ?? [])].flatMap(spellingsOf))];
  }
  for (const inner of items ? [items] : anyOf) widen(inner);
  for (const [name, field] of Object.entries(properties)) {
    widen(field);
    if (!required.includes(name)) properties[name] = orNull(field);
  }
  return schema;
}

export function widenInputs<Given extends Document>(document: Given): Given {
  const operations = Object.values(document.paths).flatMap(Object.values<Operation>);
  for (const parameter of [
    ...operations.flatMap(({ parameters = [] }) => parameters),
    ...Object.values(document.components.parameters),
  ]) {
    if (!parameter.schema) continue;
    widen(parameter.schema);
    if (parameter.in === 'query' && !parameter.required) parameter.schema = orNull(parameter.schema);
  }
  for (const { requestBody } of operations) {
    for (const { schema } of Object.values(requestBody?.content ?? {})) widen(schema);
  }
  for (const [name, { properties }] of Object.entries(document.components.schemas)) {
    if (name.startsWith('Hub.method.') && properties?.arguments) widen(properties.arguments);
  }
  return document;
}
