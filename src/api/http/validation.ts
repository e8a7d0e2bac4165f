import { z } from 'zod';
import { invalid } from '../../domain/refusal.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import { requireOwn } from '../../operations/accounts/authentication.ts';
import type { Settings } from '../../platform/settings.ts';
import { audienceFieldLike, declaredFields, requireKnownField } from '../../wire/field-names.ts';
import { callerId, guid } from '../../wire/fields.ts';
import { parseInput, withoutBlanks } from '../../wire/input.ts';
import type { Route } from './route.ts';

export interface InputSchemas {
  readonly params: z.ZodObject;
  readonly query: z.ZodObject;
  readonly body: z.ZodType | undefined;
}

export function inputSchemas({ path, params, query, body, reply }: Route, settings: Settings): InputSchemas {
  const names = [...path.matchAll(/{(\w+)}/g)].map(([, name = '']) => [name, params?.[name] ?? guid]);
  return {
    params: z.object(Object.fromEntries(names)),
    query: z.object({ ...reply.query, ...query }),
    body: typeof body === 'function' ? body(settings) : body,
  };
}

type Values = Record<string, unknown>;

/** Wherever a route does not give these a meaning of its own, they can only name the caller. */
const CLAIMS = z.object({ userId: guid, requestingUserId: guid });

function namesCaller(declared: z.ZodType | undefined): boolean {
  const meaning = declared instanceof z.ZodOptional ? declared.unwrap() : declared;
  return (meaning ?? callerId) === callerId;
}

/** Reads the path and the query, and holds every claim about who is calling against the token. */
export function readAddress(
  schemas: InputSchemas,
  given: { params: Values; query: Values },
  caller: Caller | undefined,
): { params: Values; query: Values } {
  const filled = withoutBlanks(given.query, '') as Values;
  const params = parseInput(schemas.params, given.params, 'path');
  const query = parseInput(schemas.query, filled, 'query');

  for (const name in params) if (schemas.params.shape[name] === callerId) requireOwn(params[name], caller);
  for (const [name, claimed] of Object.entries(declaredFields(CLAIMS, filled) as Values)) {
    if (caller && namesCaller(schemas.query.shape[name])) requireOwn(parseInput(guid, claimed, name), caller);
  }
  for (const name of schemas.body ? Object.keys(filled) : []) {
    const meant = !(name in query) && audienceFieldLike(schemas.body, name);
    if (meant) throw invalid(meant, 'Send this in the body, not in the address.');
  }
  return { params, query };
}

export function readBody(schema: z.ZodType, given: unknown, hasFiles: boolean): unknown {
  const body = parseInput(schema, given, 'body');
  if (!hasFiles) requireKnownField(schema, given);
  return body;
}
