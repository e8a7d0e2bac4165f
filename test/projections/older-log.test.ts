import { expect } from 'chai';
import { write } from '../support/actions.ts';
import { runCli } from '../support/cli.ts';
import { statusOf } from '../support/client.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { useService } from '../support/service.ts';
import { health, kithProjections, STORES, untilHealthy } from './support.ts';

/** Gives what puts the log back to how it is now. */
async function copyOfLog(kith) {
  await kith.settled();
  if (!kith.eventStoreDb) {
    const head = await kith.services.store.head();
    return () =>
      kith.sql(`delete from events where position > ${head}; update log_head set position = ${head}`);
  }
  const [node] = kith.eventStoreDb.nodes;
  async function whileDown(work) {
    await node.goDown();
    const result = await work();
    await node.comeBack();
    return result;
  }
  const putBack = await whileDown(node.copyData);
  await untilHealthy(kith);
  return () => whileDown(putBack);
}

const post = (member) => member.post(`/api/Post/users/${member.id}`, { caption: 'New' });

for (const [store, eventStoreDb] of STORES) {
  describe(`a log in ${store} that is put back to an older copy`, () => {
    const kith = useService({}, { eventStoreDb, expectErrors: true });

    it('takes no write, fails health and the start, and goes on after a rewind', async () => {
      const ann = await kith.member('ann');
      const kept = await write(ann);
      const putBack = await copyOfLog(kith);
      const lost = await write(ann);
      await kith.settled();
      await putBack();

      expect(await statusOf(post(ann))).to.equal(503);
      await eventually(async () => expect((await health(kith)).error.message).to.contain('log is older'));
      expect((await rejection(kith.restart())).message).to.contain('kith projections rewind');
      expect((await runCli(['doctor'], { env: kith.env })).stdout).to.match(
        /problem +event log .*older copy/,
      );

      expect((await kithProjections(kith, 'rewind')).stdout).to.contain('Put back');
      await kith.start();
      const added = await write(ann);
      const shown = [kept, lost, added].map(({ id }) => statusOf(ann.get(`/api/Post/${id}`)));
      expect(await Promise.all(shown)).to.deep.equal([200, 404, 200]);
      expect(await kith.sql('select from posts')).to.have.length(2);
    });

    it("does not start when only a reactor's checkpoint is not in the log", async () => {
      await kith.settled();
      await kith.kith.stop();
      await kith.sql(`update reactor_checkpoints set position = position * 2
        where name = (select min(name) from reactor_checkpoints)`);
      expect((await rejection(kith.start())).message).to.contain('older copy');
      await kithProjections(kith, 'rewind');
      await kith.start();
      await untilHealthy(kith);
    });
  });
}

describe('a database that is put back whole under a running Kith', () => {
  const kith = useService({}, { eventStoreDb: false, expectErrors: true, damagesReadModels: true });

  it('takes no write until Kith is restarted', async () => {
    const ann = await kith.member('ann');
    await kith.settled();
    const head = await kith.services.store.head();
    await write(ann);
    await kith.settled();
    await kith.sql(`
      delete from events where position > ${head}; update log_head set position = ${head};
      update reactor_checkpoints set position = ${head}; update checkpoints set position = ${head}`);

    expect(await statusOf(post(ann))).to.equal(503);
    expect((await health(kith)).error.message).to.contain('must be restarted');
    await kith.restart();
    await write(ann);
  });
});
