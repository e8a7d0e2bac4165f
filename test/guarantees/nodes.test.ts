import { mkdir, readdir, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { enqueueDue } from '../../src/jobs/engine/schedule.ts';
import { schedules } from '../../src/jobs/index.ts';
import { befriend, block, feed, idsOf, like, welcomeStrangers, write } from '../support/actions.ts';
import { contentsOf, historyOf, MESSAGES, tell } from '../support/chat.ts';
import { Client, dataOf, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { closeHubs, connect } from '../support/hubs.ts';
import { formOf, isUpright, phoneJpeg } from '../support/media.ts';
import { scratchFolder } from '../support/postgres.ts';
import { startProxy } from '../support/proxy.ts';
import { newBucket, weed } from '../support/s3.ts';
import { TestService } from '../support/service.ts';
import { startServing } from './nodes-process.ts';

const CHAT = '/hubs/chat';

describe('three processes behind a round-robin proxy', function () {
  this.timeout(120_000);
  // It plays no role, and is only the test's way to the stores.
  const site = new TestService();
  const nodes = [];
  let proxy;

  /** With S3 the nodes have no folder in common. */
  async function startNode(roles) {
    const DATA_DIR = weed ? await scratchFolder() : site.env.DATA_DIR;
    return { ...(await startServing({ ...site.env, DATA_DIR }, roles)), folder: DATA_DIR };
  }

  before(async () => {
    await site.create(weed ? (await newBucket()).env : {}, { redis: true, roles: [] });
    // The first is ready before the others start, so it is the one that projects.
    nodes.push(await startNode());
    nodes.push(...(await Promise.all([startNode(), startNode('api,projector')])));
    proxy = await startProxy(() => nodes.map(({ port }) => port));
    site.anonymous = new Client(() => proxy.url);
  });
  afterEach(closeHubs);
  after(async () => {
    const errors = await Promise.all(nodes.map((node) => node.kill()));
    await proxy?.stop();
    await site.destroy();
    expect(errors.flat()).to.deep.equal([]);
  });

  const at = (index, { id, token }) => new Client(() => nodes[index].url, { id, token });
  const members = async (...names) =>
    (await site.members(...names)).map(({ id, token }) => new Client(() => proxy.url, { id, token }));
  const everywhere = (member, call) => Promise.all(nodes.map((_, index) => call(at(index, member))));

  it('show a write to the next request, which goes to another node', async () => {
    const [ann] = await members('ann');
    const pairs = new Set();
    for (let round = 0; round < 9; round++) {
      const written = await ann.post(`/api/Post/users/${ann.id}`, { caption: `Post ${round}` });
      const read = await ann.get(`/api/Post/${written.data.id}`);
      expect(read.data?.caption).to.equal(`Post ${round}`);
      pairs.add([written, read].map(({ headers }) => headers.get('x-node')).join());
    }
    expect(pairs.size).to.equal(3);
  });

  it('end a session everywhere', async () => {
    const [ann] = await members('ann');
    const hubs = [...(await everywhere(ann, (each) => connect(each))), await connect(ann)];
    await dataOf(ann.post('/api/Authentication/logout', {}));
    expect(await everywhere(ann, (each) => statusOf(each.get('/api/Authentication/me')))).to.deep.equal([
      401, 401, 401,
    ]);
    const closings = [];
    for (const { closed } of hubs) closed.then(({ message }) => closings.push(message));
    await eventually(
      () => expect(closings.filter((why) => why.includes('session has ended'))).to.have.length(4),
      5000,
    );
  });

  it('hold to a block from its answer on', async () => {
    const [ann, bob] = await members('ann', 'bob');
    await befriend(ann, bob);
    const post = await write(ann);
    const tries = (each) =>
      Promise.all(
        [each.get(`/api/Post/${post.id}`), each.post(MESSAGES, { recipientId: ann.id, content: 'Hi' })].map(
          statusOf,
        ),
      );
    expect(await everywhere(bob, tries)).to.deep.equal(Array(3).fill([200, 201]));
    await block(ann, bob);
    expect(await everywhere(bob, tries)).to.deep.equal(Array(3).fill([404, 404]));
  });

  it('count a limit together', async () => {
    const [ann] = await members('ann');
    const left = [];
    for (let call = 0; call < 6; call++) {
      left.push(Number((await ann.get('/api/Authentication/me')).headers.get('x-ratelimit-remaining')));
    }
    expect(left.map((each) => left[0] - each)).to.deep.equal([0, 1, 2, 3, 4, 5]);
  });

  it('continue the order of a feed that another node froze', async () => {
    const [ann, bob] = await members('ann', 'bob');
    await befriend(ann, bob);
    const posts = await Promise.all(Array.from({ length: 6 }, () => write(bob)));
    const seen = await feed(at(0, ann), 'limit=2');
    for (const index of [1, 2]) {
      await like(ann, await write(bob));
      seen.push(...(await feed(at(index, ann), `limit=2&offset=${seen.length}`)));
    }
    expect(idsOf(seen)).to.have.members(idsOf(posts));
  });

  it('deliver chat in one order, and carry typing', async () => {
    const [ann, bob] = await members('ann', 'bob');
    const { conversationId } = await tell(ann, bob, 'First');
    const hubs = await everywhere(bob, (each) => connect(each, CHAT));
    await Promise.all(
      Array.from({ length: 12 }, (_, n) => (n % 2 ? tell(ann, bob, `${n}`) : tell(bob, ann, `${n}`))),
    );
    const history = contentsOf(await historyOf(ann, conversationId)).slice(1);
    expect(history).to.have.length(12);
    for (const hub of hubs) {
      const heard = () => contentsOf(hub.all('ReceiveMessage')).filter((content) => content !== 'First');
      await eventually(() => expect(heard()).to.deep.equal(history));
      await hub.invoke('JoinConversation', conversationId);
    }

    await (await connect(ann, CHAT)).invoke('Typing', conversationId, true);
    for (const hub of hubs) await hub.heard('UserTyping');
  });

  it('tell of a friend who comes online on another node', async () => {
    const [ann, bob] = await members('ann', 'bob');
    await befriend(ann, bob);
    const hub = await connect(at(1, ann), '/hubs/onlineusers');
    await connect(at(2, bob), '/hubs/onlineusers');
    await hub.heard('UserOnline', (id) => id === bob.id);
    expect(await hub.invoke('GetOnlineUsers')).to.deep.equal([bob.id]);
  });

  it('pair strangers who join at once, each with one other', async () => {
    const strangers = await members('ann', 'bob', 'cat', 'dan');
    await Promise.all(strangers.map((each) => dataOf(each.post('/api/StrangerChat/join'))));
    const states = await Promise.all(strangers.map((each) => dataOf(each.get('/api/StrangerChat/status'))));
    expect(states.map(({ status }) => status)).to.deep.equal(Array(4).fill('Matched'));
    const pairIds = states.map(({ pairId }) => pairId);
    expect(pairIds.map((id) => pairIds.filter((other) => other === id).length)).to.deep.equal([2, 2, 2, 2]);
  });

  it('ring, and relay signals in order', async () => {
    const [ann, bob] = await members('ann', 'bob');
    const [anns, bobs] = await Promise.all([connect(at(1, ann), CHAT), connect(at(2, bob), CHAT)]);
    await welcomeStrangers(bob);
    const call = await dataOf(ann.post('/api/Call', { recipientId: bob.id, type: 'Video' }));
    await bobs.heard('IncomingCall');
    await dataOf(bob.post(`/api/Call/${call.id}/accept`));
    const signals = ['offer', 'one', 'two', 'three'];
    await Promise.all(signals.map((signal) => anns.invoke('CallSignal', call.id, bob.id, signal)));
    await eventually(() => expect(bobs.all('CallSignal').map(({ signal }) => signal)).to.deep.equal(signals));
  });

  it('run a scheduled job once in its period', async () => {
    await site.settled();
    await site.sql(`
      create table runs (task_id int, period text);
      create function note_run() returns trigger language plpgsql as $$
        begin insert into runs values (new.task_id, new.payload ->> 'period'); return null; end $$;
      create trigger note_run after update on graphile_worker._private_jobs for each row
        when (new.attempts > old.attempts and new.payload ->> 'period' < '2002') execute function note_run()`);
    const then = { ...site.services, clock: { now: () => new Date('2001-01-01') } };
    await Promise.all(nodes.map(() => enqueueDue(then, schedules)));
    await site.settled();
    const runs = await site.sql('select count(*)::int as times from runs group by task_id');
    expect(runs).to.deep.equal(schedules.map(() => ({ times: 1 })));
    await site.sql('drop function note_run cascade; drop table runs');
  });

  it(`serve a picture that another node processed to its audience alone, and erase it from ${weed ? 'S3' : 'their shared folder'}`, async () => {
    const [ann, bob, cat] = await members('ann', 'bob', 'cat');
    await befriend(ann, bob);
    const stored = async () => {
      const variants = [];
      for await (const { key } of site.services.blobs.list())
        if (!key.startsWith('_store-')) variants.push(key.split('.')[1]);
      return variants.sort();
    };
    const fetchEverywhere = (address, headers) => {
      const { pathname, search } = new URL(address);
      return everywhere({}, (node) => node.get(pathname + search, headers));
    };
    const statusesOf = async (address) => (await fetchEverywhere(address)).map(({ status }) => status);

    // The last node has no worker: it neither processes the picture nor runs the daily sweep.
    const scratch = join(nodes[2].folder, 'uploads');
    await mkdir(scratch, { recursive: true });
    await writeFile(join(scratch, 'left-by-a-crash'), 'half a photo');
    await utimes(join(scratch, 'left-by-a-crash'), 0, 0);
    const form = formOf(['mediaFiles', await phoneJpeg()], ['visibility', 'Friends']);
    const post = await dataOf(at(2, ann).post(`/api/Post/users/${ann.id}`, form));
    await site.settled();
    expect(await stored()).to.deep.equal(['display', 'thumbnail']);

    const mediaAs = (member) => member.get(`/api/media/${post.media[0].id}`);
    const [anns, bobs] = await Promise.all([ann, bob].map((member) => dataOf(mediaAs(member))));
    const copies = await fetchEverywhere(bobs.url);
    for (const { bytes } of [...copies, ...(await fetchEverywhere(bobs.thumbnailUrl))])
      expect(await isUpright(bytes)).to.equal(true);
    for (const { status, bytes } of await fetchEverywhere(bobs.url, { range: 'bytes=10-19' }))
      expect([status, bytes]).to.deep.equal([206, copies[0].bytes.subarray(10, 20)]);

    expect(await everywhere(cat, (each) => statusOf(mediaAs(each)))).to.deep.equal([404, 404, 404]);
    expect(await statusesOf(bobs.url.replace(bob.id, cat.id))).to.deep.equal([403, 403, 403]);
    await block(ann, bob);
    expect(await statusesOf(bobs.url)).to.deep.equal([404, 404, 404]);
    expect(await statusesOf(anns.url)).to.deep.equal([200, 200, 200]);

    await dataOf(ann.delete(`/api/Post/${post.id}`));
    expect(await statusesOf(anns.url)).to.deep.equal([404, 404, 404]);
    await site.settled();
    expect(await stored()).to.deep.equal([]);
    for (const { folder } of nodes) {
      const entries = await readdir(folder, { recursive: true, withFileTypes: true });
      expect(entries.filter((entry) => entry.isFile()).map(({ name }) => name)).to.deep.equal([]);
    }
  });

  it('hold all posts in one connection, and hand them over within five seconds of a kill', async () => {
    const holders = () =>
      site.sql(`
        select distinct pid from pg_locks
        where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())
          and objid in (select hashtext('project ' || name)::oid from checkpoints
            union select hashtext('react ' || name)::oid from reactor_checkpoints)`);
    const [ann, bob] = await members('ann', 'bob');
    const before = await holders();
    expect(before).to.have.length(1);

    expect(await nodes.shift().kill()).to.deep.equal([]);
    // A write is answered with 503 unless it is projected within five seconds.
    const post = await write(ann);
    await like(bob, post);
    await site.settled();
    expect(await holders()).not.to.deep.include(before[0]);
    expect((await dataOf(ann.get('/api/notification/paged?type=PostLiked'))).items).to.have.length(1);
  });
});
