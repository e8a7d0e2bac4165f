import { z } from 'zod';
import { inputSchemas } from '../../src/api/http/validation.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { callerId } from '../../src/wire/fields.ts';

const settings = readSettings({});

export const nameOf = ({ method, path }) => `${method} ${path}`;
export const needsToken = ({ access }) => access !== 'public' && access !== 'optional';
export const isForStaff = ({ access }) => access === 'Moderator' || access === 'Admin';

export const jsonSchemaOf = (schema) => z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });

function fieldsOf(object, place) {
  const { properties, required = [] } = jsonSchemaOf(object);
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    place,
    schema,
    isRequired: required.includes(name),
    namesCaller: [object.shape[name], object.shape[name].def.innerType].includes(callerId),
  }));
}

/** What a route takes, as JSON Schema: the `fields` of its path and query, and its `body`. */
export function inputsOf(route) {
  const { params, query, body } = inputSchemas(route, settings);
  return {
    fields: [...fieldsOf(params, 'path'), ...fieldsOf(query, 'query')],
    body: body && jsonSchemaOf(body),
  };
}

const asText = (value) => (typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed();

/** Puts values in the path by name, and the rest in the query. */
export function addressOf({ path }, values) {
  const filled = path.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(asText(values[name])));
  const query = Object.entries(values)
    .filter(([name, value]) => value !== undefined && !path.includes(`{${name}}`))
    .map(([name, value]) => [name, asText(value)]);
  return query.length > 0 ? `${filled}?${new URLSearchParams(query)}` : filled;
}

/** Names that mean something else in one area. */
const IN_AREA = {
  'blog-comments commentId': 'blogCommentId',
  'ai-agent conversationId': 'assistantConversationId',
  'Chat groupId': 'chatGroupId',
  'Contact messageId': 'contactId',
};

/** A bare `{id}` is named after its place: in /api/Post/{id} it is a `postId`. */
export function meaningOf({ path }, name) {
  const [, collection] = (name === 'id' && (/(\w+?)s?\/{id}/.exec(path) ?? /^\/api\/(\w+)/.exec(path))) || [];
  const meaning = collection ? `${collection.toLowerCase()}Id` : name;
  return IN_AREA[`${path.split('/')[2]} ${meaning}`] ?? meaning;
}
