import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { importRecords } from '../../src/eventstore/import.ts';
import { START } from '../../src/eventstore/store.ts';
import { status } from '../../src/projections/engine/status.ts';
import { groups } from '../../src/projections/index.ts';
import { write } from '../support/actions.ts';
import { runCli } from '../support/cli.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { binaryEvent, jsonEvent, SERVER_KIND } from '../support/eventstoredb/index.ts';
import { eventually } from '../support/eventually.ts';
import { TestService, useService } from '../support/service.ts';
import { newStream, record } from './contract.ts';

describe(`an EventStoreDB that others use too (${SERVER_KIND})`, () => {
  const kith = useService({}, { eventStoreDb: true });
  let ann;
  let other;
  before(async () => {
    ann = await kith.member('ann');
    other = kith.eventStoreDb.otherApplication();
  });

  const edit = (post, caption) => dataOf(ann.put(`/api/Post/${post.id}`, { caption }));
  async function expectEditableAndDeletable(post) {
    for (const caption of ['Third', 'Fourth']) expect((await edit(post, caption)).caption).to.equal(caption);
    await dataOf(ann.delete(`/api/Post/${post.id}`));
    expect(await statusOf(ann.get(`/api/Post/${post.id}`))).to.equal(404);
  }

  const foreignEvents = () => [
    jsonEvent({ type: 'OrderPlaced', data: { total: 3 } }),
    jsonEvent({ type: 'PostCreated', data: {}, metadata: { version: 1, time: 'now' } }),
    jsonEvent({ type: 'Said', data: 'only a string', metadata: [] }),
    binaryEvent({ type: 'Measured', data: Buffer.of(0xff, 0) }),
  ];

  it("passes over another application's events", async () => {
    await kith.settled();
    const head = await kith.services.store.head();
    await other.appendToStream('order-1', foreignEvents());
    const report = await status(kith.services, groups);
    expect(report.head).to.equal(String(head));
    for (const { lag } of [...report.tracks, ...report.reactors])
      expect(lag).to.deep.equal({ events: 0, seconds: 0 });
    await write(ann);
  });

  it('passes over them in a stream of its own', async () => {
    const post = await write(ann);
    await other.appendToStream(`post-${post.id}`, foreignEvents());
    await expectEditableAndDeletable(post);
  });

  const removals = {
    'a soft delete': (stream) => other.deleteStream(stream),
    'a hard delete': (stream) => other.tombstoneStream(stream),
    $maxCount: (stream) => other.setStreamMetadata(stream, { maxCount: 1 }),
  };
  for (const [how, remove] of Object.entries(removals)) {
    it(`says what happened after ${how}, and lets the post be taken down`, async () => {
      const post = await write(ann);
      await edit(post, 'Second');
      const [stream, foreign] = [`post-${post.id}`, `order-${randomUUID()}`];
      await other.appendToStream(foreign, foreignEvents());
      await Promise.all([stream, foreign].map(remove));

      await expectEditableAndDeletable(post);
      const { store } = kith.services;
      expect((await store.readStream(stream)).map(({ revision }) => revision)).to.deep.equal([0, 1, 2, 3, 4]);
      expect(kith.logs.map(({ msg }) => msg).join()).to.contain(`${stream} was deleted or cut short`);
      expect((await store.hazards()).join())
        .to.contain(`${stream} (${how}`)
        .and.not.contain(foreign);
    });
  }

  it('has doctor warn of those streams', async () => {
    const { stdout } = await runCli(['doctor'], { env: kith.env });
    expect(stdout).to.match(/warning +event log +.*scavenge.*a hard delete/);
  });

  it('copies such a log to another server, and still halts on an unknown event of its own', async () => {
    const records = await kith.services.store.readAll(START, 1000);
    const target = await new TestService().create({}, { eventStoreDb: true });
    try {
      const { store } = target.services;
      await store.append(newStream(), -1, [record()]);
      await eventually(() => expect(target.services.core.trouble).to.contain('halted'));

      await importRecords(target.services, records.slice(1));
      const idsIn = (log) => log.map(({ id }) => id);
      expect(idsIn((await store.readAll(START, 1000)).slice(2))).to.deep.equal(idsIn(records.slice(1)));
    } finally {
      await target.destroy();
    }
  });
});
