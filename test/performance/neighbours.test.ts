import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { expect } from 'chai';
import sinon from 'sinon';
import { startKith } from '../../src/app.ts';
import { removeFromGroup } from '../../src/commands/chat/groups.ts';
import { newCommand } from '../../src/commands/engine/command.ts';
import { exportMember } from '../../src/operations/accounts/export.ts';
import { Turns } from '../../src/platform/concurrency/turns.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { like, write } from '../support/actions.ts';
import { conversationUrl, say, startGroup, tell } from '../support/chat.ts';
import { dataOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { silentLogger } from '../support/postgres.ts';
import { useService } from '../support/service.ts';
import { crowd, workOf } from './work.ts';

describe("one member's use, as the others feel it", () => {
  const kith = useService({ MAX_GROUP_MEMBERS: '400' });
  let owner;
  let members;

  before(async () => {
    [owner, ...members] = await crowd(kith, 341);
  });
  afterEach(() => sinon.restore());

  /** For each leaver: the records of the group's stream that are read, and the statements that read them. */
  async function costOfLeaving(size, nodes) {
    const leavers = members.slice(0, size);
    const group = await startGroup(owner, leavers);
    const spies = nodes.map(({ store }) => sinon.spy(store, 'readStream'));
    await Promise.all(
      leavers.map(({ id }, index) =>
        removeFromGroup(newCommand(nodes[index % nodes.length], id), group.id, id),
      ),
    );
    const reads = spies.flatMap((spy) => spy.getCalls()).filter(({ args }) => args[0].includes(group.id));
    sinon.restore();
    expect((await dataOf(owner.get(conversationUrl(group.id)))).members).to.have.length(1);
    const records = (await Promise.all(reads.map(({ returnValue }) => returnValue))).flat();
    return { records: records.length / size, reads: reads.length / size };
  }

  for (const count of [1, 2]) {
    it(`lets 256 rivals for one stream all through at a flat cost each, on ${count} node(s)`, async () => {
      const other = await startKith({ settings: readSettings(kith.env), logger: silentLogger, roles: [] });
      try {
        for (const size of [26, 256]) {
          const { records, reads } = await costOfLeaving(
            size,
            [kith.services, other.services].slice(0, count),
          );
          expect(records, `records for each of ${size}`).to.be.within(1, 12);
          expect(reads, `reads for each of ${size}`).to.be.at.most(4);
        }
      } finally {
        await other.stop();
      }
    });
  }

  it('costs the same to read a message in a group ten times the size, and tells its writer', async () => {
    const [writer, reader, other] = await Promise.all(
      [owner, ...members.slice(0, 2)].map((each) => connect(each, '/hubs/chat')),
    );
    const costs = [];
    for (const size of [34, 340]) {
      const group = await startGroup(owner, members.slice(0, size));
      await say(owner, group);
      await kith.settled();
      await kith.sql('vacuum conversation_seats');
      const isOfGroup = ({ conversationId }) => conversationId === group.id;
      costs.push(
        await workOf(kith, 'conversation_seats', async () => {
          const answer = await dataOf(members[0].post(`${conversationUrl(group.id)}/read`));
          await Promise.all([writer, reader].map((hub) => hub.heard('MessageRead', isOfGroup)));
          return answer.members.map(({ id, readSequence }) => [id, readSequence]);
        }),
      );
      await say(owner, group, 'Later');
      await other.heard('ReceiveMessage', (message) => isOfGroup(message) && message.content === 'Later');
      await kith.settled();
    }
    const [small, large] = costs;
    expect(other.all('MessageRead')).to.deep.equal([]);
    expect(large.result).to.deep.equal([[members[0].id, 1]]);
    expect(large.statements).to.equal(small.statements);
    expect(large.rows).to.be.at.most(small.rows + 10);
  });

  it("sends others their messages and notifications while one member's count hangs", async () => {
    const [slow, ann, bob] = members.slice(-3);
    const [slowPost, post] = [await write(slow), await write(ann)];
    await kith.settled();
    const [slowHub, hub, chat] = [await connect(slow), await connect(ann), await connect(ann, '/hubs/chat')];
    await kith.sql(
      `insert into notifications select copy.* from (select t from notifications t where member_id = $1 limit 1) model,
        generate_series(1, 400) n, jsonb_populate_record(model.t, jsonb_build_object('id', md5(n::text)::uuid, 'ordinal', -n)) copy`,
      [slow.id],
    );
    const { db } = kith.services;
    const { query } = db;
    const gate = new EventTarget();
    const opened = once(gate, 'open');
    const hanging = sinon.spy((statement) => opened.then(() => query(statement)));
    sinon
      .stub(db, 'query')
      .callsFake((statement) => (statement.text.includes('limit all') ? hanging : query)(statement));
    try {
      await like(bob, slowPost);
      await eventually(() => expect(hanging.called).to.equal(true));
      await Promise.all([like(bob, post), tell(bob, ann)]);
      await Promise.all([hub.heard('ReceiveNotification'), chat.heard('ReceiveMessage')]);
      expect(slowHub.received).to.deep.equal([]);
    } finally {
      gate.dispatchEvent(new Event('open'));
    }
    await slowHub.heard('NotificationCountUpdated', (count) => count > 400);
    await kith.sql('delete from notifications where ordinal < 0');
  });

  it('renders a blog once, in a thread, however often it is read', async () => {
    const { id } = await dataOf(
      owner.post('/api/Blog', { title: 'Draft', content: 'x', status: 'Published' }),
    );
    await dataOf(owner.put(`/api/Blog/${id}`, { content: '*Peaches*' }));
    await kith.restart();
    const asked = sinon.spy(Worker.prototype, 'postMessage');
    const read = () => dataOf(kith.anonymous.get(`/api/Blog/${id}`));
    const pages = [...(await Promise.all(Array.from({ length: 10 }, read))), await read()];
    expect(pages.map(({ contentHtml }) => contentHtml)).to.deep.equal(
      Array(11).fill('<p><em>Peaches</em></p>\n'),
    );
    expect(asked.args.filter(([{ task }]) => task === 'renderMarkdown')).to.have.length(1);
  });

  it('holds no database connection for a paused export, and leaves no file after it', async () => {
    const paused = Array.from({ length: 5 }, () => new Writable({ highWaterMark: 1, write() {} }));
    const exporting = paused.map((download) =>
      exportMember(kith.services, owner.id, download).catch(() => 'cut off'),
    );
    await eventually(() => expect(paused.every(({ writableLength }) => writableLength > 0)).to.equal(true));
    await eventually(async () =>
      expect(
        await kith.sql(
          `select from pg_stat_activity where datname = current_database() and query ~ '^(fetch|close|declare)'`,
        ),
      ).to.deep.equal([]),
    );
    for (const download of paused) download.destroy();
    expect(await Promise.all(exporting)).to.deep.equal(Array(5).fill('cut off'));
    expect(await readdir(join(kith.env.DATA_DIR, 'uploads'))).to.deep.equal([]);
  });

  it('takes owners in turns at work that a request waits for', async () => {
    const [turns, order] = [new Turns(1), []];
    await Promise.all(
      ['a1', 'a2', 'a3', 'b1', 'b2', 'c1'].map((id) => turns.take(id[0], async () => order.push(id))),
    );
    expect(order).to.deep.equal(['a1', 'b1', 'c1', 'a2', 'b2', 'a3']);
  });
});
