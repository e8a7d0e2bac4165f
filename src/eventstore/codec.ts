import { type DomainEvent, eventSchemas, type Origin, type Recorded } from '../domain/events.ts';
import type { EventSchema } from '../domain/schema.ts';
import { decrypt, encrypt } from '../platform/crypto/cipher.ts';
import type { Keys } from '../vault/keys.ts';
import type { JsonObject, NewRecord, StoredRecord } from './store.ts';

/** How a record holds its personal fields: encrypted together, under the name `sealed`. */
interface Sealed {
  readonly key: string;
  readonly fields: string;
}

type StoredMetadata = Origin & { readonly version: number; readonly time: string };
export type Schemas = Readonly<Record<string, EventSchema>>;

function schemaOf(schemas: Schemas, type: string, version = 1): EventSchema {
  const schema = schemas[type];
  if (schema && version <= schema.version) return schema;
  throw new Error(`This release does not know version ${version} of the event ${type}.`);
}

export async function encode(
  { type, data }: DomainEvent,
  { id, time, origin }: { id: string; time: Date; origin: Origin },
  keys: Pick<Keys, 'obtain'>,
): Promise<NewRecord> {
  const { facts: factsSchema, personal, version } = schemaOf(eventSchemas, type);
  const metadata = { version, time: time.toISOString(), ...origin };
  // Parsing drops every field that is not declared, so nothing personal can slip in among the facts.
  const facts = factsSchema.parse(data);
  const fields = JSON.stringify(personal?.fields.parse(data) ?? {});
  if (!personal || fields === '{}') return { id, type, data: facts, metadata };

  const name = personal.key(facts);
  const cipherText = encrypt(await keys.obtain(name), Buffer.from(fields), id);
  const sealed: Sealed = { key: name.id, fields: cipherText.toString('base64') };
  return { id, type, data: { ...facts, sealed }, metadata };
}

/** Stands in for the vault where personal fields are not wanted: every event reads as if erased. */
export const withoutPersonalFields: Pick<Keys, 'read'> = { read: async () => new Map() };

export function keyIdsOf(records: readonly StoredRecord[]): string[] {
  return records.flatMap(({ data }) => (data.sealed ? [(data.sealed as Sealed).key] : []));
}

/** Gives events in their newest version, with whichever personal fields still have a key. */
export async function decode(
  records: readonly StoredRecord[],
  keys: Pick<Keys, 'read'>,
  schemas: Schemas = eventSchemas,
): Promise<Recorded[]> {
  const keysById = await keys.read(keyIdsOf(records));

  function open(data: JsonObject, eventId: string): JsonObject {
    if (!data.sealed) return data;
    const { sealed, ...facts } = data as { sealed: Sealed };
    const key = keysById.get(sealed.key);
    if (!key) return facts;
    return Object.assign(
      facts,
      JSON.parse(decrypt(key, Buffer.from(sealed.fields, 'base64'), eventId).toString()),
    );
  }

  return records.map((record) => {
    const { id, stream, revision, position, type } = record;
    const { time, ...metadata } = record.metadata as unknown as StoredMetadata;
    const { upcasts, version } = schemaOf(schemas, type, metadata.version);
    const data = upcasts
      .slice(metadata.version - 1)
      .reduce((older, upcast) => upcast(older), open(record.data, id));
    metadata.version = version;
    return { id, stream, revision, position, type, time, data, metadata } as Recorded;
  });
}
