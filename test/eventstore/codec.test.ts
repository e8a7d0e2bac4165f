import { randomBytes, randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { z } from 'zod';
import { CATALOGUE_FILE, catalogue } from '../../scripts/generate/catalogue.ts';
import { completeGolden, goldenKeys, readGolden, typesMissingFrom } from '../../scripts/generate/golden.ts';
import { eventSchemas } from '../../src/domain/events.ts';
import { event, notPersonal } from '../../src/domain/schema.ts';
import { decode, encode, withoutPersonalFields } from '../../src/eventstore/codec.ts';
import { Keyring } from '../../src/platform/crypto/keyring.ts';
import { erase } from '../../src/vault/erasure.ts';
import { Keys } from '../../src/vault/keys.ts';
import { rejection } from '../support/eventually.ts';
import { newDatabase, scratchFolder } from '../support/postgres.ts';
import { marker, TestService, useService } from '../support/service.ts';

const placed = (record) => ({ ...record, stream: 'stream', revision: 0, position: 1n });

async function expectReadable({ stored, reading }) {
  const { facts, personal, upcasts } = eventSchemas[stored.type];
  const [{ data }] = await decode([placed(stored)], goldenKeys);
  const today = upcasts.slice(stored.metadata.version - 1).reduce((older, upcast) => upcast(older), reading);
  expect(data, stored.type).to.deep.equal(today);
  const parsed = facts.extend(personal?.fields.shape ?? {}).safeParse(data);
  expect(
    parsed.data,
    `${stored.type} no longer fits its schema: add an upcast. ${parsed.error ?? ''}`,
  ).to.deep.equal(data);

  const [erased] = await decode([placed(stored)], withoutPersonalFields);
  expect(facts.safeParse(erased.data).error, `${stored.type}, erased`).to.equal(undefined);
}

describe('the golden events', () => {
  it('all read as they did when they were written, and fit the schemas of today', async () => {
    const lines = await readGolden();
    expect(lines).not.to.be.empty;
    for (const line of lines) await expectReadable(line);
  });

  it('cover the current version of every type (npm run generate)', async () => {
    expect(typesMissingFrom(await readGolden()).map(([type]) => type)).to.deep.equal([]);
  });

  it('are made from nothing, and afterwards only added to', async () => {
    const file = join(await scratchFolder(), 'golden.ndjson');
    expect(await completeGolden(file)).to.equal(Object.keys(eventSchemas).length);
    const allButFirst = (await readFile(file, 'utf8')).replace(/.*\n/, '');
    await writeFile(file, allButFirst);

    expect([await completeGolden(file), await completeGolden(file)]).to.deep.equal([1, 0]);
    expect((await readFile(file, 'utf8')).startsWith(allButFirst)).to.equal(true);
    for (const line of await readGolden(file)) await expectReadable(line);
  });

  it('hold no personal field in the clear', async () => {
    for (const { stored } of await readGolden()) {
      const personal = Object.keys(eventSchemas[stored.type].personal?.fields.shape ?? {});
      expect(
        personal.filter((name) => name in stored.data),
        stored.type,
      ).to.deep.equal([]);
    }
  });
});

describe('the event catalogue', () => {
  it('is what the schemas give (npm run generate)', async () => {
    expect(await readFile(CATALOGUE_FILE, 'utf8')).to.equal(catalogue());
  });
});

describe('versions of an event', () => {
  const schemas = {
    Weighed: event({
      summary: 'In kilos at first, then in grams, then with a scale.',
      facts: { grams: z.number(), scale: notPersonal },
      upcasts: [({ kilos }) => ({ grams: kilos * 1000 }), (data) => ({ ...data, scale: 'unknown' })],
    }),
  };
  const read = (type, version, data) =>
    decode([placed({ id: randomUUID(), type, data, metadata: { version } })], withoutPersonalFields, schemas);

  it('are each brought up to the newest', async () => {
    const [[first], [second], [third]] = await Promise.all([
      read('Weighed', 1, { kilos: 2 }),
      read('Weighed', 2, { grams: 5 }),
      read('Weighed', 3, { grams: 7, scale: 'kitchen' }),
    ]);
    expect([first.data, second.data, third.data]).to.deep.equal([
      { grams: 2000, scale: 'unknown' },
      { grams: 5, scale: 'unknown' },
      { grams: 7, scale: 'kitchen' },
    ]);
    expect(first.metadata.version).to.equal(3);
  });

  it('from a later release are refused by name, as are unknown types', async () => {
    expect((await rejection(read('Weighed', 4, {}))).message).to.include('version 4 of the event Weighed');
    expect((await rejection(read('Measured', 1, {}))).message).to.include('Measured');
  });
});

describe('personal fields', () => {
  const kith = useService();

  async function storedRequest(extra = {}) {
    const facts = { memberId: randomUUID(), otherId: randomUUID(), friendshipId: 1 };
    const message = marker();
    const stamp = { id: randomUUID(), time: new Date(), origin: { commandId: randomUUID() } };
    const sent = { type: 'FriendRequestSent', data: { ...facts, message, ...extra } };
    return { facts, message, record: placed(await encode(sent, stamp, kith.services.vault.keys)) };
  }
  const dataOf = async (record, keys = kith.services.vault.keys) => (await decode([record], keys))[0].data;

  it('are not in the stored record, and neither is a field that the schema does not declare', async () => {
    const undeclared = marker();
    const { facts, message, record } = await storedRequest({ undeclared });
    const stored =
      JSON.stringify([record.data, record.metadata]) + Buffer.from(record.data.sealed.fields, 'base64');
    expect(stored).not.to.include(message).and.not.to.include(undeclared);
    expect(await dataOf(record)).to.deep.equal({ ...facts, message });
  });

  it('cannot be moved to another event', async () => {
    const { record } = await storedRequest();
    expect((await rejection(dataOf({ ...record, id: randomUUID() }))).message).to.include('authenticate');
  });

  it('are left out where the key has a tombstone', async () => {
    const { facts, record } = await storedRequest();
    await erase(kith.services.vault, [facts.memberId]);
    expect(await dataOf(record)).to.deep.equal(facts);
  });

  it('are an error where the key is simply missing', async () => {
    const { facts, record } = await storedRequest();
    await kith.sql('delete from vault_keys where id = $1', [facts.memberId]);
    const error = await rejection(dataOf(record, new Keys(kith.services.db, new Keyring(randomBytes(32)))));
    expect(error.message).to.include(`neither key nor tombstone for ${facts.memberId}`);
  });
});

describe('a log, a vault and a master key that do not belong together', () => {
  const [kith, other] = [new TestService(), new TestService()];
  before(async () => {
    for (const service of [kith, other]) {
      await service.create({}, { eventStoreDb: true });
      await service.kith.stop();
    }
  });
  after(() => Promise.all([kith.destroy(), other.destroy()]));

  async function refusalWith(env) {
    const attempt = Object.assign(new TestService(), { env: { ...kith.env, ...env } });
    return (await rejection(attempt.start())).message;
  }

  it('refuse to start with another master key', async () => {
    expect(await refusalWith({ MASTER_KEY: randomBytes(32).toString('base64') })).to.include(
      'MASTER_KEY is not the key',
    );
  });

  it("refuse to start with a new vault, another log's vault, or a new log", async () => {
    for (const env of [
      { DATABASE_URL: await newDatabase() },
      { DATABASE_URL: other.env.DATABASE_URL, DATA_DIR: other.env.DATA_DIR },
      { EVENTSTORE_URL: undefined },
    ]) {
      expect(await refusalWith(env)).to.include('do not belong together');
    }
    await kith.start();
  });
});
