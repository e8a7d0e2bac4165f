import { expect } from 'chai';
import { write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { groupOf, groupPath, join } from '../support/groups.ts';
import { useService } from '../support/service.ts';
import { workOf } from './work.ts';

describe('a group with ten times the members', () => {
  const kith = useService({}, { damagesReadModels: true });
  const casts = [];

  before(async () => {
    for (const size of [500, 5000]) {
      const [owner, reader, newcomer] = await kith.members('owner', 'reader', 'newcomer');
      const group = await groupOf(owner, [reader], { privacy: 'Public' });
      await write(owner, 'Hello', { groupId: group.id });
      await kith.settled();
      await kith.sql(`
        insert into memberships select copy.* from (select m from memberships m where member_id = '${reader.id}') model,
          generate_series(1, ${size}) n,
          jsonb_populate_record(model.m, jsonb_build_object('member_id', md5(n::text)::uuid, 'ordinal', -n)) copy`);
      casts.push({ group, reader, newcomer });
    }
  });

  const acts = {
    'reading it': ({ reader, group }) => dataOf(reader.get(groupPath(group))),
    'its posts': ({ reader, group }) => dataOf(reader.get(groupPath(group, '/posts'))),
    'its members': ({ reader, group }) => dataOf(reader.get(groupPath(group, '/members?limit=1'))),
    posting: ({ reader, group }) => write(reader, 'Hello', { groupId: group.id }),
    joining: ({ newcomer, group }) => join(newcomer, group),
  };

  for (const [name, act] of Object.entries(acts)) {
    it(`reads no more rows for ${name}`, async () => {
      const rows = [];
      for (const cast of casts) {
        await kith.settled();
        rows.push((await workOf(kith, 'memberships', () => act(cast))).rows);
      }
      expect(rows[0]).to.be.above(0);
      expect(rows[1]).to.be.at.most(rows[0] * 1.5 + 10);
    });
  }
});
