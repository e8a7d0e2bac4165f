import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import {
  AppendTooLarge,
  BATCH_SIZE,
  MAX_APPEND_BYTES,
  NO_STREAM,
  START,
  WrongRevision,
} from '../../src/eventstore/store.ts';
import { rejection } from '../support/eventually.ts';

const metadata = { version: 1, time: '2025-01-02T03:04:05.678Z', commandId: randomUUID() };
export const record = (data = {}) => ({ id: randomUUID(), type: 'ThingHappened', data, metadata });
export const newStream = () => `thing-${randomUUID()}`;
export const ids = (records) => records.map(({ id }) => id);

/** Follows the log until `count` records have come. */
export async function followed(store, after, count) {
  const controller = new AbortController();
  const seen = [];
  for await (const batch of store.follow(after, controller.signal)) {
    expect(batch.length).to.be.within(1, BATCH_SIZE);
    seen.push(...batch);
    if (seen.length >= count) controller.abort();
  }
  return seen;
}

/** What every adapter must do. `connect` gives a new client of one and the same log each time. */
export function keepsTheStoreContract(connect) {
  let store;
  let other;

  before(async () => {
    store = await connect();
    other = await connect();
  });
  after(() => Promise.all([store.stop(), other.stop()]));

  it('reads back what was appended, with revisions from zero', async () => {
    const stream = newStream();
    const records = [record({ text: 'नमस्ते 👨‍👩‍👧 \u0000 "\\', nested: { list: [1, null] } }), record()];
    const position = await store.append(stream, NO_STREAM, records);

    const stored = await other.readStream(stream);
    expect(stored[0]).to.deep.include({ ...records[0], stream, revision: 0 });
    expect(stored[1]).to.deep.include({ ...records[1], stream, revision: 1, position });
    expect(await other.lastOfStream(stream)).to.deep.equal(stored[1]);
    expect(await other.head()).to.equal(position);
  });

  it('knows which positions it holds', async () => {
    const position = await store.append(newStream(), NO_STREAM, [record()]);
    expect(await other.holds(position)).to.equal(true);
    for (const unknown of [position + 1n, position * 2n, 2n ** 100n])
      expect(await other.holds(unknown)).to.equal(false);
  });

  it('reads an unknown stream as empty', async () => {
    expect(await store.readStream(newStream())).to.deep.equal([]);
    expect(await store.lastOfStream(newStream())).to.equal(undefined);
  });

  it('refuses a revision that is behind or ahead, and writes nothing', async () => {
    const stream = newStream();
    await store.append(stream, NO_STREAM, [record(), record()]);
    for (const wrong of [NO_STREAM, 0, 2]) {
      expect(await rejection(store.append(stream, wrong, [record(), record()]))).to.be.instanceOf(
        WrongRevision,
      );
    }
    expect(await rejection(store.append(newStream(), 0, [record()]))).to.be.instanceOf(WrongRevision);
    expect(await store.readStream(stream)).to.have.length(2);
  });

  it('takes a repeated append as done, but not a partly repeated one', async () => {
    const stream = newStream();
    const records = [record(), record()];
    const position = await store.append(stream, NO_STREAM, records);
    await store.append(stream, 1, [record()]);

    expect(await store.append(stream, NO_STREAM, records)).to.equal(position);
    const partly = store.append(stream, NO_STREAM, [records[0], record()]);
    expect(await rejection(partly)).to.be.instanceOf(WrongRevision);
    expect(await store.readStream(stream)).to.have.length(3);
  });

  it('lets one of several racers win, and fails nobody else', async () => {
    const contested = newStream();
    const racers = [store, other, store, other, store].map((client) =>
      client.append(contested, NO_STREAM, [record()]),
    );
    const bystanders = Promise.all(
      [store, other].map((client) => client.append(newStream(), NO_STREAM, [record()])),
    );

    const lost = (await Promise.allSettled(racers)).filter(({ status }) => status === 'rejected');
    expect(lost.map(({ reason }) => reason.constructor)).to.deep.equal(Array(4).fill(WrongRevision));
    expect(await bystanders).to.have.length(2);
  });

  it('refuses an append over the size limit, and that one only', async () => {
    const huge = rejection(
      store.append(newStream(), NO_STREAM, [record({ text: 'x'.repeat(MAX_APPEND_BYTES) })]),
    );
    const large = store.append(newStream(), NO_STREAM, [record({ text: 'x'.repeat(MAX_APPEND_BYTES / 2) })]);
    expect(await huge).to.be.instanceOf(AppendTooLarge);
    expect((await large) > START).to.equal(true);
  });

  it('pages through all streams in order, starting after the position given', async () => {
    const start = await store.head();
    const records = [record(), record(), record()];
    for (const each of records) await store.append(newStream(), NO_STREAM, [each]);

    const first = await store.readAll(start, 2);
    const rest = await store.readAll(first[1].position, 2);
    expect([ids(first), ids(rest)]).to.deep.equal([ids(records.slice(0, 2)), ids(records.slice(2))]);
    expect(await store.readAll(rest[0].position, 2)).to.deep.equal([]);
  });

  it('shows a follower every record once and in order, whoever writes and however many at once', async () => {
    const start = await store.head();
    await store.append(newStream(), NO_STREAM, Array.from({ length: BATCH_SIZE + 200 }, record));
    const following = followed(store, start, BATCH_SIZE + 200 + 16 * 20);

    const write = async (client) => {
      const stream = newStream();
      for (let revision = 0; revision < 20; revision++) await client.append(stream, revision - 1, [record()]);
    };
    await Promise.all(Array.from({ length: 16 }, (_, writer) => write(writer % 2 ? store : other)));

    const seen = await following;
    expect(seen).to.deep.equal(await other.readAll(start, 10_000));
    expect(seen.slice(1).every(({ position }, index) => position > seen[index].position)).to.equal(true);
  });

  it('ends an idle follower when it is aborted', async () => {
    const controller = new AbortController();
    const next = store
      .follow(await store.head(), controller.signal)
      [Symbol.asyncIterator]()
      .next();
    controller.abort();
    expect((await next).done).to.equal(true);
  });
}
