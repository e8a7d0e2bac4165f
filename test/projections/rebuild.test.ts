import { expect } from 'chai';
import pg from 'pg';
import { sql } from '../../src/platform/postgres/database.ts';
import { Busy } from '../../src/projections/engine/exclusion.ts';
import { installGroup } from '../../src/projections/engine/install.ts';
import { dropAbandonedShadow, rebuild } from '../../src/projections/engine/rebuild.ts';
import { status } from '../../src/projections/engine/status.ts';
import { verify } from '../../src/projections/engine/verify.ts';
import { groups } from '../../src/projections/index.ts';
import { feed, idsOf, notificationsOf, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { useService } from '../support/service.ts';
import { captions, identityOf, leftovers, littleWorld, STORES } from './support.ts';

for (const [store, eventStoreDb] of STORES) {
  describe(`rebuilding read models, with the log in ${store}`, () => {
    const kith = useService({}, { eventStoreDb });
    let author, friend, post;
    before(async () => {
      ({ author, friend, post } = await littleWorld(kith));
    });

    it('finds damaged rows, and mends the named projection and no other', async () => {
      const members = await identityOf(kith, 'members');
      await kith.sql('update posts set like_count = 9 where id = $1', [post.id]);
      await kith.sql('update reactions set member_id = $1', [author.id]);

      const [{ differences }] = await verify(kith.services, groups);
      expect(differences).to.have.length(2);
      expect(differences[0]).to.deep.include({
        table: 'posts',
        changed: 1,
        examples: [{ key: { id: post.id }, live: { like_count: 9 }, replayed: { like_count: 1 } }],
      });
      expect(differences[1]).to.include({ table: 'reactions', changed: 0, missing: 1, unexpected: 1 });

      const reports = [];
      await rebuild(kith.services, groups, { names: ['Content'], onProgress: (each) => reports.push(each) });
      expect(reports.at(-1)).to.include({ group: 'core', fraction: 1, secondsLeft: 0 });
      expect((await verify(kith.services, groups))[0].differences).to.deep.equal([]);
      expect(await identityOf(kith, 'members')).to.equal(members);
      expect(await leftovers(kith)).to.deep.equal([]);
    });

    it('keeps every index, and sends nothing again', async () => {
      const indexes = () =>
        kith.sql(`select indexdef from pg_indexes where schemaname = 'kith_read' order by 1`);
      const state = async () => [
        await indexes(),
        await notificationsOf(author),
        await kith.services.store.head(),
      ];
      const before = await state();
      await rebuild(kith.services, groups);
      await kith.settled();
      expect(await state()).to.deep.equal(before);
    });

    it('lets reads, writes and live notifications go on, with no error and no stale answer', async () => {
      const hub = await connect(author);
      let isOver = false;
      let rounds = 0;
      async function keepBusy() {
        for (; !isOver; rounds++) {
          const { id } = await write(friend, 'Meanwhile');
          await Promise.all([dataOf(author.get(`/api/Post/${id}`)), feed(author), notificationsOf(friend)]);
        }
      }
      const traffic = Promise.all([keepBusy(), keepBusy(), keepBusy()]);
      traffic.catch(() => undefined);
      try {
        await rebuild(kith.services, groups);
        expect((await verify(kith.services, groups)).flatMap((each) => each.differences)).to.deep.equal([]);
      } finally {
        isOver = true;
      }
      await traffic;
      expect(rounds).to.be.above(3);

      await dataOf(friend.post('/api/Comment', { postId: post.id, content: 'Still here' }));
      await hub.heard('ReceiveNotification', ({ senderId }) => senderId === friend.id);
    });

    describe('while a long query holds a table', () => {
      let reader;
      const untilSwapWaits = () =>
        eventually(async () => {
          const waiting = await kith.sql(
            `select from pg_locks where relation = 'saves'::regclass and not granted`,
          );
          expect(waiting).to.have.length.above(0);
        });
      beforeEach(async () => {
        reader = new pg.Client(kith.env.DATABASE_URL);
        await reader.connect();
        await reader.query('begin; select from kith_read.saves');
      });
      afterEach(() => reader.end());

      it('gives way to it and to writers, refuses a second rebuild, and ends after it', async () => {
        const before = await identityOf(kith, 'posts');
        const rebuilding = rebuild(kith.services, groups, { names: ['content'] });
        await untilSwapWaits();
        await reader.query('select from kith_read.posts');
        const { id } = await write(friend, 'Between two attempts');
        expect(await rejection(rebuild(kith.services, groups))).to.be.instanceOf(Busy);
        await dropAbandonedShadow(kith.services.db);
        const [core] = (await status(kith.services, groups)).tracks;
        expect(core.projections.filter((each) => each.isRebuilding).map(({ name }) => name)).to.deep.equal([
          'content',
        ]);

        await reader.query('commit');
        await rebuilding;
        expect(await identityOf(kith, 'posts')).not.to.equal(before);
        expect(idsOf(await feed(author, 'sort=recent'))).to.include(id);
      });

      it('can be interrupted, leaves nothing behind, and can be run again', async () => {
        const before = await identityOf(kith, 'posts');
        const interruption = new AbortController();
        const outcome = rejection(
          rebuild(kith.services, groups, { names: ['content'], signal: interruption.signal }),
        );
        await untilSwapWaits();
        interruption.abort(new Error('Enough'));
        expect((await outcome).message).to.equal('Enough');
        expect(await leftovers(kith)).to.deep.equal([]);
        expect(await identityOf(kith, 'posts')).to.equal(before);

        await reader.query('commit');
        await rebuild(kith.services, groups, { names: ['content'] });
        expect(await identityOf(kith, 'posts')).not.to.equal(before);
      });
    });

    it('gives handlers their own tables, with indexes and extensions, and not the live ones', async () => {
      await kith.sql('create extension if not exists pg_trgm schema public');
      const tables = [{ ...captions, indexes: ['using gin (caption gin_trgm_ops)'] }];
      const seen = [];
      async function on(_events, tx) {
        await tx.query(sql`select from test_captions where caption % 'words'`);
        seen.push(
          ...(await tx.query(sql`select to_regclass('posts') as posts,
            (select count(*) from pg_indexes where schemaname = current_schema()) as indexes`)),
        );
        return [];
      }
      await installGroup(kith.services, {
        name: 'own',
        projections: [{ name: 'own', version: 1, tables, on }],
      });
      await kith.restart();
      expect(seen).to.deep.equal([{ posts: null, indexes: 2 }]);
    });
  });
}
