// Turns openapi.json into src/client/openapi.ts, which is too long to keep in git.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { widenInputs } from './lenient-inputs.ts';

const DOCUMENT = new URL('../../openapi.json', import.meta.url);
const TYPES = new URL('../../src/client/openapi.ts', import.meta.url);
const SOURCES = [DOCUMENT, new URL(import.meta.url), new URL('lenient-inputs.ts', import.meta.url)];

const changedAt = (file: URL): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

async function typesText(): Promise<string> {
  const { default: openapiTypeScript, astToString } = await import('openapi-typescript');
  const { default: ts } = await import('typescript');
  const nodes = await openapiTypeScript(widenInputs(JSON.parse(readFileSync(DOCUMENT, 'utf8'))), {
    // A field with a default may be left out of a request.
    defaultNonNullable: false,
    transform: ({ format }) => (format === 'binary' ? ts.factory.createTypeReferenceNode('Blob') : undefined),
  });
  return astToString(nodes);
}

if (changedAt(TYPES) <= Math.max(...SOURCES.map(changedAt))) {
  writeFileSync(TYPES, await typesText());
}
