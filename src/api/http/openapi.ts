import { z } from 'zod';
import { createDocument, type ZodOpenApiOperationObject, type ZodOpenApiPathsObject } from 'zod-openapi';
import type { Settings } from '../../platform/settings.ts';
import { Failure, STATUSES } from '../../wire/problems.ts';
import { idempotencyKey } from './pipeline.ts';
import { type Route, takesIdempotencyKey } from './route.ts';
import { withSharedParameters } from './shared-parameters.ts';
import { inputSchemas } from './validation.ts';

/** The routes of each area, under the name that the explorer shows. */
export type Areas = Readonly<Record<string, readonly Route[]>>;

const JSON_TYPE = 'application/json';
const file = z.string().meta({ format: 'binary' });

function requestBody(
  { files }: Route,
  body: z.ZodType | undefined,
  settings: Settings,
): ZodOpenApiOperationObject['requestBody'] {
  const json = body && { [JSON_TYPE]: { schema: body } };
  if (!files) return json && { content: json };
  const most = files.most(settings);
  const fields = body instanceof z.ZodObject ? body.shape : {};
  const form = z.object({ ...fields, [files.field]: (most > 1 ? z.array(file).max(most) : file).optional() });
  return { content: { ...(!files.isRequired && json), 'multipart/form-data': { schema: form } } };
}

const FAILURES = {
  VALIDATION_ERROR: 'The input is wrong. `details` names each field and its fault.',
  UNAUTHORIZED: 'The token is missing, invalid or has expired.',
  FORBIDDEN: 'The caller may not do this.',
  NOT_FOUND: 'There is no such thing, or the caller may not see it.',
  CONFLICT: 'It does not fit how things now stand.',
  RATE_LIMIT_EXCEEDED: 'Too many requests. `retryAfter` gives the seconds to wait.',
  OTHER: 'Any other failure, such as 503 while a store is out of reach.',
};
type RefusalCode = Exclude<keyof typeof FAILURES, 'OTHER'>;

const failureNamed = (name: keyof typeof FAILURES): { $ref: string } => ({
  $ref: `#/components/responses/${name}`,
});

/** Those that a route of its kind can give. */
function refusalsOf({ method, access }: Route, hasInput: boolean): RefusalCode[] {
  const isWrite = method !== 'GET';
  const applies: Record<RefusalCode, boolean> = {
    VALIDATION_ERROR: hasInput,
    UNAUTHORIZED: access !== 'public' || isWrite,
    FORBIDDEN: hasInput || isWrite || !['public', 'optional', 'User'].includes(access),
    NOT_FOUND: hasInput,
    CONFLICT: isWrite,
    RATE_LIMIT_EXCEEDED: true,
  };
  return (Object.keys(applies) as RefusalCode[]).filter((code) => applies[code]);
}

function operation(route: Route, area: string, settings: Settings): ZodOpenApiOperationObject {
  const { method, path, summary, description, deprecated, access, reply } = route;
  const { params, query, body } = inputSchemas(route, settings);
  const hasInput =
    [params, query].some(({ shape }) => Object.keys(shape).length > 0) || Boolean(body ?? route.files);
  const content = reply.contentType
    ? { [reply.contentType]: {} }
    : reply.schema && { [JSON_TYPE]: { schema: reply.schema } };
  return {
    operationId: `${method.toLowerCase()}${path.replace(/[^\w-]+/g, '_').replace(/^_api|_$/g, '')}`,
    tags: [area],
    summary,
    description,
    deprecated,
    'x-access': access,
    security: access === 'public' ? [] : [{ bearer: [] }, ...(access === 'optional' ? [{}] : [])],
    requestParams: {
      path: params,
      query,
      header: z.object(takesIdempotencyKey(route) ? { 'Idempotency-Key': idempotencyKey.optional() } : {}),
    },
    requestBody: requestBody(route, body, settings),
    responses: {
      ...Object.fromEntries(reply.statuses.map((status) => [status, { description: 'Success', content }])),
      ...Object.fromEntries(refusalsOf(route, hasInput).map((code) => [STATUSES[code], failureNamed(code)])),
      default: failureNamed('OTHER'),
    },
  };
}

export function openApiDocument(
  areas: Areas,
  description: string,
  schemas: Record<string, z.ZodType>,
  settings: Settings,
): object {
  const paths: ZodOpenApiPathsObject = {};
  for (const [area, routes] of Object.entries(areas)) {
    for (const route of routes) {
      paths[route.path] = {
        ...paths[route.path],
        [route.method.toLowerCase()]: operation(route, area, settings),
      };
    }
  }
  const content = { [JSON_TYPE]: { schema: Failure } };
  const document = createDocument({
    openapi: '3.1.0',
    info: { title: 'Kith', version: '1', description },
    servers: [{ url: settings.PUBLIC_URL ?? '/' }],
    tags: Object.keys(areas).map((name) => ({ name })),
    components: {
      schemas,
      responses: Object.fromEntries(
        Object.entries(FAILURES).map(([name, description]) => [name, { description, content }]),
      ),
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' } },
    },
    paths,
  });
  return withSharedParameters(document);
}
