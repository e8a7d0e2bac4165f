import { existsSync } from 'node:fs';
import { appendFile, readFile } from 'node:fs/promises';
import { type DomainEvent, eventSchemas } from '../../src/domain/events.ts';
import { derivedId } from '../../src/domain/ids.ts';
import type { EventSchema } from '../../src/domain/schema.ts';
import { encode } from '../../src/eventstore/codec.ts';
import type { NewRecord } from '../../src/eventstore/store.ts';
import type { Keys } from '../../src/vault/keys.ts';
import { jsonSchemaOf } from './fields.ts';
import { SAMPLE_TIME, sampleOf } from './samples.ts';

const GOLDEN_FILE = new URL('../../test/eventstore/golden.ndjson', import.meta.url);

export interface GoldenLine {
  readonly stored: NewRecord;
  /** The data that `stored` meant when it was written. */
  readonly reading: Record<string, unknown>;
}

const TEST_KEY = Buffer.alloc(32, 'golden');

export const goldenKeys: Pick<Keys, 'obtain' | 'read'> = {
  obtain: async () => TEST_KEY,
  read: async (ids) => new Map(ids.map((id) => [id, TEST_KEY])),
};

export async function readGolden(file: URL | string = GOLDEN_FILE): Promise<GoldenLine[]> {
  const lines = existsSync(file) ? (await readFile(file, 'utf8')).split('\n') : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** The types whose current version has no line. */
export function typesMissingFrom(lines: readonly GoldenLine[]): [type: string, schema: EventSchema][] {
  return Object.entries<EventSchema>(eventSchemas).filter(
    ([type, { version }]) =>
      !lines.some(({ stored }) => stored.type === type && stored.metadata.version === version),
  );
}

async function sampleLine([type, { facts, personal, version }]: [string, EventSchema]): Promise<GoldenLine> {
  const schema = facts.extend(personal?.fields.shape ?? {});
  const sample = schema.safeParse(sampleOf(jsonSchemaOf(schema), type));
  if (!sample.success) throw new Error(`samples.ts cannot make up a valid ${type}: ${sample.error.message}`);
  const id = derivedId('golden', type, version);
  const stamp = { id, time: new Date(SAMPLE_TIME), origin: { commandId: derivedId(id, 'command') } };
  const stored = await encode({ type, data: sample.data } as DomainEvent, stamp, goldenKeys);
  return { stored, reading: sample.data };
}

/** Only ever appends, and says how many lines. */
export async function completeGolden(file: URL | string = GOLDEN_FILE): Promise<number> {
  const added = await Promise.all(typesMissingFrom(await readGolden(file)).map(sampleLine));
  await appendFile(file, added.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return added.length;
}
