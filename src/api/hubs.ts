import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { createSchema } from 'zod-openapi';
import { generous, hubToken } from '../operations/admission.ts';
import type { Settings } from '../platform/settings.ts';
import { callerId, wholeNumber } from '../wire/fields.ts';
import { bare } from './http/replies.ts';
import { type Route, route } from './http/route.ts';

const Negotiation = z.object({
  negotiateVersion: z.int(),
  connectionId: z.string(),
  connectionToken: z.string().optional(),
  availableTransports: z.array(z.object({ transport: z.string(), transferFormats: z.array(z.string()) })),
});

/** What the API needs to know of a hub, to negotiate for it and to document it. */
export interface HubListing {
  readonly paths: readonly string[];
  readonly summary: string;
  readonly events: Readonly<Record<string, z.ZodType>>;
  readonly methods?: Readonly<
    Record<
      string,
      { readonly summary: string; args(settings: Settings): z.ZodObject; readonly result?: z.ZodType }
    >
  >;
}

function describe({ events, methods = {} }: HubListing): string {
  const lines = [
    ...Object.entries(methods).map(([name, { summary }]) => `- Method \`${name}\`: ${summary}`),
    ...Object.keys(events).map((name) => `- Event \`${name}\``),
  ];
  return `The SignalR client makes this call by itself. The schemas named \`Hub.*\` describe these:\n\n${lines.join('\n')}`;
}

/** A schema that no request uses is documented as output, where a field with a default is always there. */
function asInput(schema: z.ZodObject): z.ZodType {
  return z.unknown().meta({ override: createSchema(schema, { io: 'input' }).schema });
}

/** The arguments and results of every hub's methods and events, to stand among the document's schemas. */
export function hubSchemas(hubs: readonly HubListing[], settings: Settings): Record<string, z.ZodType> {
  const named = hubs.flatMap(({ events, methods = {} }) => [
    ...Object.entries(events).map(([name, argument]) => [`Hub.event.${name}`, z.object({ argument })]),
    ...Object.entries(methods).map(([name, { args, result }]) => [
      `Hub.method.${name}`,
      z.object({ arguments: asInput(args(settings)), ...(result && { result }) }),
    ]),
  ]);
  return Object.fromEntries(named);
}

/** The ids given here grant nothing and are not remembered: the socket shows the access token again, to any node. */
export function negotiateRoutes(hubs: readonly HubListing[]): Route[] {
  return hubs.flatMap((hub) =>
    hub.paths.map((path) =>
      route(`POST /${path.slice(1)}/negotiate`, {
        summary: hub.summary,
        description: describe(hub),
        access: 'User',
        readToken: hubToken,
        rateLimit: generous('negotiate'),
        query: { negotiateVersion: wholeNumber(0).default(0), userId: callerId.optional() },
        reply: bare(Negotiation),
        handle: ({ query }) => ({
          negotiateVersion: Math.min(query.negotiateVersion, 1),
          connectionId: randomUUID(),
          connectionToken: query.negotiateVersion > 0 ? randomUUID() : undefined,
          availableTransports: [{ transport: 'WebSockets', transferFormats: ['Text'] }],
        }),
      }),
    ),
  );
}
