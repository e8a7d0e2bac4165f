import { expect } from 'chai';
import { moveCheckpoint, Overtaken, readCheckpoint } from '../../src/projections/engine/checkpoints.ts';
import { installReadModels } from '../../src/projections/engine/install.ts';
import { runGroup } from '../../src/projections/engine/runner.ts';
import { groups } from '../../src/projections/index.ts';
import { feed, idsOf, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { expectRebuildable } from '../support/rebuildable.ts';
import { useService } from '../support/service.ts';
import { captionGroup, health, identityOf, leftovers, littleWorld, STORES, untilHealthy } from './support.ts';

const [core, ...trailing] = groups;

const releaseWith = (name, changes) => [
  {
    ...core,
    projections: core.projections.map((each) => (each.name === name ? { ...each, ...changes } : each)),
  },
  ...trailing,
];

for (const [store, eventStoreDb] of STORES) {
  describe(`installing read models, with the log in ${store}`, () => {
    // Whatever reads a table at the moment of its dropping may log a failure.
    const kith = useService({}, { eventStoreDb, expectErrors: true });
    let author, friend, post;
    before(async () => {
      ({ author, friend, post } = await littleWorld(kith));
    });
    const identities = (...names) => Promise.all(names.map((name) => identityOf(kith, name)));

    for (const damage of ['drop schema kith_read cascade', 'drop table comments', 'drop table checkpoints']) {
      it(`has lost nothing when it reports ready after "${damage}"`, async () => {
        const before = await dataOf(friend.get(`/api/Post/${post.id}`));
        await kith.kith.stop();
        await kith.sql(damage);
        await kith.start(['api']);
        expect(await dataOf(friend.get(`/api/Post/${post.id}`))).to.deep.equal(before);
        expect(await dataOf(friend.get(`/api/Comment/post/${post.id}`))).to.have.length(1);
        await kith.restart();
      });

      it(`recovers by itself from "${damage}" while running`, async () => {
        await kith.sql(damage);
        await untilHealthy(kith);
        const fresh = await write(author);
        expect(idsOf(await feed(friend, 'sort=recent'))).to.include.members([post.id, fresh.id]);
        await kith.settled();
      });
    }

    it('says that tables are missing, and refuses writes, while no projector runs', async () => {
      await kith.restart({}, ['api']);
      await kith.sql('drop table saves');
      expect((await health(kith)).error.message).to.include('missing');
      expect((await author.post(`/api/Post/users/${author.id}`, { caption: 'No' })).status).to.equal(503);
      await kith.restart();
    });

    it('drops retired tables and an abandoned shadow, and rebuilds nothing that is current', async () => {
      await installReadModels(kith.services, [...groups, captionGroup()]);
      await kith.sql('create schema kith_shadow; create table kith_shadow.posts as select * from posts');
      const before = await identities('members', 'posts');
      await kith.restart();
      expect(await identities('members', 'posts', 'test_captions')).to.deep.equal([...before, null]);
      expect(await kith.sql(`select from checkpoints where name = 'captions'`)).to.deep.equal([]);
      expect(await leftovers(kith)).to.deep.equal([]);
    });

    it('rebuilds only the projection whose version changed, and hands the core to the new release', async () => {
      const [members, posts] = await identities('members', 'posts');
      const next = releaseWith('content', { version: 1000 });
      await installReadModels(kith.services, next);
      expect(await identityOf(kith, 'members')).to.equal(members);
      expect(await identityOf(kith, 'posts')).not.to.equal(posts);

      await eventually(() => expect(JSON.stringify(kith.logs)).to.include('Another release of Kith'));
      const successor = runGroup(kith.services, next[0]);
      try {
        await dataOf(friend.get(`/api/Post/${(await write(author)).id}`));
      } finally {
        await successor.stop();
      }
      await kith.restart();
    });

    it('refuses a release that cannot apply the past, and leaves the read models as they were', async () => {
      const posts = await identityOf(kith, 'posts');
      const broken = releaseWith('content', {
        version: 1000,
        on: [{ CommentAdded: () => expect.fail('Oops') }],
      });
      expect((await rejection(installReadModels(kith.services, broken))).message).to.match(
        /CommentAdded.*Oops/,
      );
      expect(await identityOf(kith, 'posts')).to.equal(posts);
      await write(author);

      await kith.restart({}, ['api']);
      await kith.sql('drop schema kith_read cascade');
      expect((await rejection(installReadModels(kith.services, broken))).message).to.include('Oops');
      expect(await identityOf(kith, 'posts')).to.equal(null);
      await kith.restart();
    });

    it('fences a second runner', async () => {
      const { db } = kith.services;
      const stale = await readCheckpoint(db, 'core');
      const second = runGroup(kith.services, core);
      try {
        await write(author);
        expect(await rejection(moveCheckpoint(db, stale, stale))).to.be.instanceOf(Overtaken);
        await kith.settled();
        const current = await readCheckpoint(db, 'core');
        expect(
          await rejection(moveCheckpoint(db, { ...current, version: 'older' }, current)),
        ).to.be.instanceOf(Overtaken);
        await expectRebuildable(kith.services);
      } finally {
        await second.stop();
      }
    });
  });
}
