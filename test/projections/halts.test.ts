import { expect } from 'chai';
import { installReadModels } from '../../src/projections/engine/install.ts';
import { runGroup } from '../../src/projections/engine/runner.ts';
import { status } from '../../src/projections/engine/status.ts';
import { groups } from '../../src/projections/index.ts';
import { feed, idsOf, write } from '../support/actions.ts';
import { eventually } from '../support/eventually.ts';
import { expectRebuildable } from '../support/rebuildable.ts';
import { useService } from '../support/service.ts';
import { captionGroup, health, littleWorld, STORES, untilHealthy } from './support.ts';

const choking = (version) =>
  captionGroup((caption) => (caption === 'Bone' ? expect.fail('Choked') : caption), version);

for (const [store, eventStoreDb] of STORES) {
  describe(`an event that cannot be applied, with the log in ${store}`, () => {
    const kith = useService({}, { eventStoreDb, expectErrors: true });
    let author, friend, post;
    before(async () => {
      ({ author, friend, post } = await littleWorld(kith));
    });

    const untilHalted = (group) =>
      eventually(async () => {
        const [state] = (await status(kith.services, [group])).tracks;
        expect(state.state).to.equal('halted');
        expect(
          kith.logs.some(({ level, err }) => level >= 50 && err?.message.includes(state.halt.eventId)),
        ).to.equal(true);
        return state;
      });
    const kept = async () =>
      (await kith.sql('select caption from test_captions')).map(({ caption }) => caption);

    it('halts the core: writes are refused, reads and login go on, and nothing is lost', async () => {
      await kith.sql(`alter table posts add constraint no_poison check (caption <> 'Poison')`);
      const pending = author.post(`/api/Post/users/${author.id}`, { caption: 'Poison' });
      const { halt, lag } = await untilHalted(groups[0]);
      expect(halt.type).to.equal('PostCreated');
      expect(halt.reason).to.include('no_poison');
      expect(lag.events).to.equal(1);
      expect((await health(kith)).error.message).to.include(halt.eventId);

      const head = await kith.services.store.head();
      const refused = await author.post(`/api/Post/users/${author.id}`, { caption: 'Later' });
      expect(refused.status).to.equal(503);
      expect(refused.error.message).to.include('halted');
      expect(idsOf(await feed(await kith.logIn(friend)))).to.deep.equal([post.id]);
      expect(await kith.services.store.head()).to.equal(head);

      const { status: code, error, headers } = await pending;
      expect(code).to.equal(503);
      expect(error.message).to.include('is stored');
      expect(headers.has('retry-after')).to.equal(true);

      await kith.sql('alter table posts drop constraint no_poison');
      await untilHealthy(kith);
      expect((await feed(friend, 'sort=recent'))[0].caption).to.equal('Poison');
    });

    it('halts a trailing projection alone, at that very event, until a release mends it', async () => {
      const group = choking(1);
      await installReadModels(kith.services, [...groups, group]);
      for (const caption of ['Before', 'Bone', 'After']) await write(author, caption);
      const runner = runGroup(kith.services, group);
      const { halt } = await untilHalted(group).finally(runner.stop);

      expect(await kept())
        .to.include('Before')
        .and.not.include('After');
      const { data } = await health(kith);
      expect(data.status).to.equal('Degraded');
      expect(data.problems.join()).to.include(`captions is halted at event ${halt.eventId}`);
      await write(author, 'Meanwhile');

      await installReadModels(kith.services, [...groups, choking(2)]);
      expect((await status(kith.services, [group])).tracks[0].halt).to.deep.equal(halt);

      const mended = captionGroup(undefined, 3);
      await installReadModels(kith.services, [...groups, mended]);
      expect(await kept()).to.include.members(['Bone', 'After', 'Meanwhile']);
      await expectRebuildable(kith.services, [mended]);
      await untilHealthy(kith);
      await kith.restart();
    });

    it("shows a reactor's lag and halt", async () => {
      await kith.settled();
      await kith.restart({}, ['api', 'projector']);
      await write(author);
      kith.clock.advance(60_000);
      const halt = { eventId: 'some-id', type: 'PostCreated', stream: 'post', position: '1', reason: 'Oops' };
      await kith.sql(`update reactor_checkpoints set halt = $1 where name = 'erasure'`, [halt]);

      const { reactors } = await status(kith.services, groups);
      expect(reactors.find(({ name }) => name === 'erasure')).to.deep.include({ state: 'halted', halt });
      const { state, lag } = reactors.find(({ name }) => name === 'notifications');
      expect([state, lag.events]).to.deep.equal(['behind', 1]);
      expect(lag.seconds).to.be.at.least(60);
      expect((await health(kith)).data.problems.join()).to.include(
        'The reactor erasure is halted at event some-id',
      );
      await kith.restart();
    });
  });
}
