import { expect } from 'chai';
import { EventStoreDbStore } from '../../src/eventstore/eventstoredb/index.ts';
import { AppendTooLarge, BATCH_SIZE, NO_STREAM, START, WrongRevision } from '../../src/eventstore/store.ts';
import { Shutdown } from '../../src/platform/concurrency/background.ts';
import { Unavailable } from '../../src/platform/errors.ts';
import { startDouble } from '../support/eventstoredb/index.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { silentLogger } from '../support/postgres.ts';
import { followed, ids, newStream, record } from './contract.ts';

const SHORT_LIMITS = { timeoutMs: 300, maxWaitMs: 1000 };

describe('the EventStoreDB adapter, under faults that only the double can order', () => {
  const shutdown = new Shutdown();
  let server;
  let store;

  const connect = (url, options) => shutdown.add(new EventStoreDbStore(url, silentLogger, options));
  const follower = (client = store, signal = new AbortController().signal) =>
    client.follow(START, signal)[Symbol.asyncIterator]();
  const everyCall = (client) => [
    client.append(newStream(), NO_STREAM, [record()]),
    client.readStream(newStream()),
    client.lastOfStream(newStream()),
    client.readAll(START, 1),
    client.head(),
  ];

  async function write(count, data = {}) {
    const records = Array.from({ length: count }, () => record(data));
    await store.append(newStream(), NO_STREAM, records);
    return ids(records);
  }

  async function expectAllToFail(calls, kind) {
    for (const error of await Promise.all(calls.map(rejection))) expect(error).to.be.instanceOf(kind);
  }

  beforeEach(async () => {
    server = shutdown.add(await startDouble());
    store = connect(server.url);
  });
  afterEach(() => shutdown.stop());

  describe('writing', () => {
    for (const how of ['disconnect', 'timeout', 'silence']) {
      it(`writes once and gives the right position when the answer is lost to a ${how}`, async () => {
        const client = connect(server.url, how === 'silence' ? SHORT_LIMITS : {});
        const records = [record(), record()];
        server.loseAnswers(1, how);
        const position = await client.append(newStream(), NO_STREAM, records);

        const stored = await store.readAll(START, 10);
        expect(ids(stored)).to.deep.equal(ids(records));
        expect(position).to.equal(stored[1].position);
      });
    }

    it('lets the caller repeat an append that ended as an outage', async () => {
      const [stream, records] = [newStream(), [record()]];
      server.loseAnswers(1000);
      await expectAllToFail(
        [connect(server.url, SHORT_LIMITS).append(stream, NO_STREAM, records)],
        Unavailable,
      );
      server.loseAnswers(0);
      expect(await store.append(stream, NO_STREAM, records)).to.equal(await store.head());
      expect(await store.readStream(stream)).to.have.length(1);
    });

    it('leaves the appends of one store alone when another store loses its server', async () => {
      const doomed = shutdown.add(await startDouble());
      const unlucky = connect(doomed.url);
      await unlucky.append(newStream(), NO_STREAM, [record()]);
      const written = [];
      let isOver = false;
      const bystanders = Array.from({ length: 16 }, async () => {
        while (!isOver) written.push(...(await write(1)));
      });
      await eventually(() => expect(written).not.to.be.empty);
      await doomed.goDown();
      await expectAllToFail(everyCall(unlucky), Unavailable).finally(() => {
        isOver = true;
      });
      await Promise.all(bystanders);
      expect(ids(await store.readAll(START, 10_000))).to.have.members(written);
      expect(server.connectionsMade()).to.equal(1);
    });

    it('refuses what the client or the server would choke on', async () => {
      const refusal = (bad) => rejection(store.append(newStream(), NO_STREAM, [record(), bad]));
      expect((await refusal(record({ count: 1n }))).message).to.contain('BigInt');
      expect((await refusal({ ...record(), id: 'seven' })).message).to.contain('"seven" is not a GUID');
      server.limitAppendsTo(100);
      expect(await refusal(record({ text: 'x'.repeat(100) }))).to.be.instanceOf(AppendTooLarge);
      expect(await store.head()).to.equal(START);
    });

    it('throws on a wrong revision even if the address says not to', async () => {
      const quiet = connect(`${server.url}&throwOnAppendFailure=false`);
      const stream = newStream();
      await quiet.append(stream, NO_STREAM, [record()]);
      await expectAllToFail([quiet.append(stream, NO_STREAM, [record()])], WrongRevision);
    });
  });

  describe('connecting', () => {
    const addresses = {
      'one node': () => server.url,
      'a cluster': () => `${server.url.replace('esdb', 'esdb+discover')}&maxDiscoverAttempts=1`,
    };
    for (const [name, address] of Object.entries(addresses)) {
      it(`reports ${name} that is down, at the start or later, and recovers at once`, async () => {
        const client = connect(address());
        for (const expected of [1, 2]) {
          await server.goDown();
          await expectAllToFail(everyCall(client), Unavailable);
          await server.comeBack();
          await Promise.all(everyCall(client));
          expect(await client.readAll(START, 10)).to.have.length(expected);
        }
      });
    }

    it('gives up on a server that says nothing, and tries a new socket', async () => {
      const client = connect(server.url, SHORT_LIMITS);
      await Promise.all([store.head(), client.head()]);
      const before = server.connectionsMade();
      server.stall();
      await expectAllToFail(everyCall(client), Unavailable);
      expect(server.connectionsMade()).to.be.above(before);
      server.resume();
      const position = await eventually(() => client.append(newStream(), NO_STREAM, [record()]));
      expect(await store.head()).to.equal(position);
    });

    it('never takes a read that was cut short for the whole stream', async () => {
      const stream = newStream();
      await store.append(stream, NO_STREAM, Array.from({ length: 10 }, record));
      server.stall(5);
      await expectAllToFail([connect(server.url, SHORT_LIMITS).readStream(stream)], Unavailable);
    });

    it('turns to the leader', async () => {
      const leader = shutdown.add(await startDouble());
      server.deferTo(leader);
      const written = await write(1);
      expect(ids(await followed(connect(server.url), START, 1))).to.deep.equal(written);
      expect(ids(await connect(leader.url).readAll(START, 10))).to.deep.equal(written);
    });

    it('ends its followers and refuses calls once stopped', async () => {
      const next = follower().next();
      await eventually(() => expect(server.subscriberCount()).to.equal(1));
      await store.stop();
      expect((await next).done).to.equal(true);
      await expectAllToFail(everyCall(store), Unavailable);
      await eventually(() => expect(server.subscriberCount()).to.equal(0));
    });
  });

  describe('reading', () => {
    it('passes over long runs of system events, and the events of others', async () => {
      async function addNoise(stream) {
        await store.append(stream, (await store.lastOfStream(stream))?.revision ?? NO_STREAM, [
          { ...record(), metadata: {} },
        ]);
        server.addSystemEvents(BATCH_SIZE + 10);
      }
      await addNoise('sensor-1');
      expect(await store.head()).to.equal(START);
      const [stream, records] = [newStream(), [record(), record()]];
      await store.append(newStream(), NO_STREAM, [records[0]]);
      await addNoise('sensor-2');
      const head = await store.append(stream, NO_STREAM, [records[1]]);
      await addNoise(stream);

      expect(await store.head()).to.equal(head);
      expect((await store.lastOfStream(stream)).position).to.equal(head);
      expect(await store.head()).to.equal(head);
      expect(ids(await store.readAll(START, 2))).to.deep.equal(ids(records));
      expect(await store.readAll(head, 1)).to.deep.equal([]);
      expect(ids(await followed(store, START, 2))).to.deep.equal(ids(records));
    });

    it('resumes in the middle of an append', async () => {
      const written = await write(3);
      const [first] = await store.readAll(START, 1);
      expect(ids(await store.readAll(first.position, 5))).to.deep.equal(written.slice(1));
      expect(ids(await followed(store, first.position, 2))).to.deep.equal(written.slice(1));
    });

    it('fails on a position that is not of this log', async () => {
      expect((await rejection(followed(store, 12_345n, 1))).message).to.contain('invalid position');
    });
  });

  describe('following', () => {
    it('skips and repeats nothing through dropped connections and restarts', async () => {
      const following = followed(connect(server.url), START, 6 * 300);
      const written = [];
      for (let round = 0; round < 6; round++) {
        await eventually(() => expect(server.subscriberCount()).to.equal(1));
        written.push(...(await write(300)));
        server.dropConnections();
        if (round % 2) await server.goDown().then(server.comeBack);
      }
      expect(ids(await following)).to.deep.equal(written);
    });

    it('holds the server back while it is not read, and carries on if dropped for that', async () => {
      const written = await write(1);
      const batches = follower();
      const seen = ids((await batches.next()).value);
      for (let round = 0; round < 6; round++)
        written.push(...(await write(BATCH_SIZE, { x: 'x'.repeat(200) })));
      await eventually(async () => {
        const before = server.eventsSent();
        for (let roundTrip = 0; roundTrip < 20; roundTrip++) await store.lastOfStream(newStream());
        expect(server.eventsSent()).to.equal(before);
      });
      expect(server.eventsSent()).to.be.below(3 * BATCH_SIZE);
      expect(server.dropSlowSubscribers()).to.equal(1);

      const sizes = [];
      while (seen.length < written.length) {
        const { value } = await batches.next();
        sizes.push(value.length);
        seen.push(...ids(value));
      }
      expect(seen).to.deep.equal(written);
      expect(Math.max(...sizes)).to.equal(BATCH_SIZE);
    });

    it('unsubscribes when its reader leaves or aborts', async () => {
      await write(1);
      const controller = new AbortController();
      const [leaving, aborting] = [follower(), follower(store, controller.signal)];
      await Promise.all([leaving.next(), aborting.next()]);
      expect(server.subscriberCount()).to.equal(2);
      await leaving.return();
      controller.abort();
      await eventually(() => expect(server.subscriberCount()).to.equal(0));
    });
  });
});
