import { expect } from 'chai';
import pg from 'pg';
import { snapshot } from '../../src/projections/engine/snapshot.ts';
import { groups } from '../../src/projections/index.ts';
import { like, write } from '../support/actions.ts';
import { rejection } from '../support/eventually.ts';
import { marker, useService } from '../support/service.ts';
import { leftovers, littleWorld, STORES } from './support.ts';

for (const [store, eventStoreDb] of STORES) {
  describe(`a snapshot, with the log in ${store}`, () => {
    const kith = useService({}, { eventStoreDb });
    const secret = marker();
    let post, then;
    const take = (schema, at = kith.clock.now()) => snapshot(kith.services, groups, { schema, at });
    const likesIn = (schema) => kith.sql(`select id, like_count from ${pg.escapeIdentifier(schema)}.posts`);

    before(async () => {
      const world = await littleWorld(kith);
      post = world.post;
      then = kith.clock.now();
      kith.clock.advance(60_000);
      const late = await kith.member(secret);
      await like(late, post);
      await write(late, `${secret} #${secret}`);
    });

    it('shows the rows of its moment, under any name', async () => {
      const schema = `June's "2nd"; drop table posts; $user`;
      await take(schema, then);
      expect(await likesIn(schema)).to.deep.equal([{ id: post.id, like_count: 1 }]);
      expect(await leftovers(kith)).to.deep.equal([]);
    });

    it('says in comments what its rows are', async () => {
      await take('described');
      const [{ table, column }] = await kith.sql(`
        select obj_description(attrelid, 'pg_class') as table, col_description(attrelid, attnum) as column
        from pg_attribute where attrelid = 'described.friendships'::regclass and attname = 'created_at'`);
      expect(table).to.include('Two rows for each friendship').and.include('member_id < friend_id');
      expect(column).to.equal('When the request was accepted.');
    });

    it('holds no personal field', async () => {
      const { tables } = await take('whole');
      const everything = async (schema) =>
        JSON.stringify(
          await kith.sql(tables.map((name) => `select t::text from ${schema}.${name} t`).join(' union all ')),
        );
      expect(await everything('kith_read')).to.include(secret);
      expect(await everything('whole'))
        .to.include(post.id)
        .and.not.match(new RegExp(`${secret}|example.com|original`));
    });

    it("replaces an earlier snapshot, and spares the analyst's own work", async () => {
      await take('again', then);
      await kith.sql(
        'create table again.notes as select 1 as one; create view again.mine as select id from again.posts',
      );
      expect((await rejection(take('again'))).message).to.include('view again.mine depends');
      await kith.sql('drop view again.mine');
      await take('again');
      expect(await likesIn('again')).to.have.length(2);
      expect(await kith.sql('select * from again.notes')).to.deep.equal([{ one: 1 }]);
    });

    it('refuses names that are reserved, taken or unfit', async () => {
      await kith.sql('create schema theirs');
      const reasons = {
        reserved: ['kith', 'KITH_READ', 'kith_shadow', 'public', 'pg_temp', 'graphile_worker'],
        'not a snapshot': ['theirs'],
        '1 to 63 bytes': ['', 'é'.repeat(32), 'a\0b'],
      };
      for (const [reason, names] of Object.entries(reasons)) {
        for (const name of names) expect((await rejection(take(name))).message, name).to.include(reason);
      }
    });
  });
}
