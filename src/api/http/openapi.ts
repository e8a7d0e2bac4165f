import { z } from 'zod';
import { createDocument, type ZodOpenApiOperationObject, type ZodOpenApiPathsObject } from 'zod-openapi';
import type { Settings } from '../../platform/settings.ts';
import { Failure } from '../../wire/problems.ts';
import { idempotencyKey } from './pipeline.ts';
import { type Route, takesIdempotencyKey } from './route.ts';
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
  return { content: { ...json, 'multipart/form-data': { schema: form } } };
}

function operation(route: Route, area: string, settings: Settings): ZodOpenApiOperationObject {
  const { method, path, summary, description, deprecated, access, reply } = route;
  const { params, query, body } = inputSchemas(route, settings);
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
      default: { description: 'Failure', content: { [JSON_TYPE]: { schema: Failure } } },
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
  return createDocument({
    openapi: '3.1.0',
    info: { title: 'Kith', version: '1', description },
    servers: [{ url: settings.PUBLIC_URL ?? '/' }],
    tags: Object.keys(areas).map((name) => ({ name })),
    components: {
      schemas,
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' } },
    },
    paths,
  });
}
