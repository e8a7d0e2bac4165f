import { writeFile } from 'node:fs/promises';
import { CATALOGUE_FILE, catalogue } from './generate/catalogue.ts';
import { completeGolden } from './generate/golden.ts';

await writeFile(CATALOGUE_FILE, catalogue());
console.log(`Wrote docs/events.md. Lines added to test/eventstore/golden.ndjson: ${await completeGolden()}.`);
