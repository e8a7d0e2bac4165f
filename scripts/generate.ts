import { writeFile } from 'node:fs/promises';
import { CATALOGUE_FILE, catalogue } from './generate/catalogue.ts';
import { DICTIONARY_FILE, dictionary } from './generate/dictionary.ts';
import { completeGolden } from './generate/golden.ts';
import { HUB_TYPES_FILE, hubTypesText, OPENAPI_FILE, openApiText } from './generate/interface.ts';

await writeFile(CATALOGUE_FILE, catalogue());
await writeFile(DICTIONARY_FILE, dictionary());
await writeFile(OPENAPI_FILE, openApiText());
await writeFile(HUB_TYPES_FILE, hubTypesText());
console.log('Wrote docs/analysts/events.md and dictionary.md, openapi.json and src/client/hub-types.ts.');
console.log(`Lines added to test/eventstore/golden.ndjson: ${await completeGolden()}.`);
