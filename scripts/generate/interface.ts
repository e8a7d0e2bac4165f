import stringify from 'json-stringify-pretty-compact';
import type { z } from 'zod';
import type { HubListing } from '../../src/api/hubs.ts';
import { describeApi } from '../../src/api/index.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { hubs } from '../../src/realtime/index.ts';

export const OPENAPI_FILE = new URL('../../openapi.json', import.meta.url);
export const HUB_TYPES_FILE = new URL('../../src/client/hub-types.ts', import.meta.url);

const defaults = readSettings({});

export function openApiText(): string {
  const document = { 'x-written-by': 'npm run generate', ...describeApi(hubs, defaults) };
  return `${stringify(document, { maxLength: 160 })}\n`;
}

function parameters(method: string, { shape }: z.ZodObject): string {
  const each = Object.entries(shape).map(([name, schema]) => {
    const mark = schema.safeParse(undefined).success ? '?' : '';
    return `${name}${mark}: Schemas['Hub.method.${method}']['arguments']['${name}']`;
  });
  return each.join(', ');
}

function hubLines({ paths: [path, ...aliases], events, methods = {} }: HubListing): string[] {
  return [
    `  '${path}': {`,
    '    events: {',
    ...Object.keys(events).map((name) => `      ${name}: Schemas['Hub.event.${name}']['argument'];`),
    '    };',
    '    methods: {',
    ...Object.entries(methods).map(([name, { args, result }]) => {
      const gives = result ? `Schemas['Hub.method.${name}']['result']` : 'void';
      return `      ${name}(${parameters(name, args(defaults))}): ${gives};`;
    }),
    '    };',
    '  };',
    ...aliases.map((alias) => `  '${alias}': Hubs['${path}'];`),
  ];
}

/** What OpenAPI has no way to say: which hub has which events and methods, and the order of arguments. */
export function hubTypesText(): string {
  return [
    '// Written by "npm run generate".',
    "import type { components } from './openapi.ts';",
    '',
    "type Schemas = components['schemas'];",
    '',
    'export interface Hubs {',
    ...hubs.flatMap(hubLines),
    '}',
    '',
  ].join('\n');
}
