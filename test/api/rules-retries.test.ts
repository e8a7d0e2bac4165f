import { expect } from 'chai';
import sinon from 'sinon';
import { startKith } from '../../src/app.ts';
import { answerOnce } from '../../src/commands/engine/idempotency.ts';
import { DAY } from '../../src/platform/clock.ts';
import { Unavailable } from '../../src/platform/errors.ts';
import { formerKeys } from '../../src/platform/postgres/migrations/former-keys.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { idsOf, write } from '../support/actions.ts';
import { Client, dataOf, statusOf } from '../support/client.ts';
import { silentLogger } from '../support/postgres.ts';
import { marker, useService } from '../support/service.ts';

describe('Idempotency-Key', () => {
  const kith = useService({}, { redis: true });
  const KEY = { 'idempotency-key': 'first try' };
  let ann;

  beforeEach(async () => {
    ann = await kith.member('ann');
  });
  afterEach(() => sinon.restore());

  const send = (member, caption = 'Once') => member.post(`/api/Post/users/${member.id}`, { caption }, KEY);
  const postIds = async () => idsOf(await dataOf(ann.get(`/api/Post/users/${ann.id}/posts`)));

  /** The next append is stored, and its command dies before it can answer. */
  function crashAfterAppend() {
    const { store } = kith.services;
    const stub = sinon.stub(store, 'append').callsFake(async (...append) => {
      stub.restore();
      await store.append(...append);
      throw new Unavailable('The connection broke.');
    });
  }

  it('gives the first answer again, after a restart and an edit too', async () => {
    const first = await send(ann);
    await dataOf(ann.put(`/api/Post/${first.data.id}`, { caption: 'Edited' }));
    await kith.restart();
    const second = await send(ann);
    expect([second.status, second.body]).to.deep.equal([201, first.body]);
    expect(await postIds()).to.deep.equal([first.data.id]);
  });

  it('gives an answer from before an upgrade again, though requests are now read otherwise', async () => {
    const first = await send(ann);
    await kith.sql(`update vault_answers set request_digest = 'as an earlier release made it';
      alter table vault_identity drop rotated_at; ${formerKeys}`);
    expect((await send(ann)).body).to.deep.equal(first.body);
  });

  it('refuses the key for another request, but not from another member or a day later', async () => {
    const first = await dataOf(send(ann));
    expect(await statusOf(send(ann, 'Twice'))).to.equal(409);
    expect(await statusOf(ann.delete(`/api/Post/${first.id}`, undefined, KEY))).to.equal(409);
    expect((await dataOf(send(await kith.member()))).id).not.to.equal(first.id);
    kith.clock.advance(DAY);
    await dataOf(send(ann));
    expect(await postIds()).to.have.length(2);
  });

  it('makes one post of parallel twins, on one node or two', async () => {
    const settings = readSettings({ ...kith.env, PORT: '0' });
    const node = await startKith({ settings, logger: silentLogger, roles: ['api'], clock: kith.clock });
    try {
      const there = new Client(() => `http://127.0.0.1:${node.services.settings.PORT}`, {
        id: ann.id,
        token: ann.token,
      });
      const twins = await Promise.all([ann, there, ann, there].map((member) => dataOf(send(member))));
      expect([...new Set(idsOf(twins))])
        .to.deep.equal(await postIds())
        .and.have.length(1);
    } finally {
      await node.stop();
    }
  });

  it('does not double a write that was stored but never answered', async () => {
    await kith.settled();
    crashAfterAppend();
    expect(await statusOf(send(ann))).to.equal(503);
    const { id } = await dataOf(send(ann));
    expect(await postIds()).to.deep.equal([id]);
  });

  it('does not redo an unanswered write that has since been undone', async () => {
    const post = await write(ann);
    const reactions = `/api/Post/${post.id}/reactions`;
    await kith.settled();
    crashAfterAppend();
    expect(await statusOf(ann.post(reactions, { type: 'Like' }, KEY))).to.equal(503);
    await dataOf(ann.delete(reactions));
    await dataOf(ann.post(reactions, { type: 'Like' }, KEY));
    expect((await dataOf(ann.get(`/api/Post/${post.id}`))).userReaction).to.equal(null);
  });

  it('does not undo a later edit, where a stream is read from its last event', async () => {
    const blog = await dataOf(ann.post('/api/Blog', { title: 'First', content: 'Text' }));
    const retitle = (title, headers) => ann.put(`/api/Blog/${blog.id}`, { title }, headers);
    await kith.settled();
    crashAfterAppend();
    expect(await statusOf(retitle('Second', KEY))).to.equal(503);
    for (let edit = 0; edit < 40; edit++) await dataOf(retitle(`Edit ${edit}`));
    await kith.restart();
    expect((await dataOf(retitle('Second', KEY))).title).to.equal('Edit 39');
    const ids = idsOf(await kith.services.store.readStream(`blog-${blog.id}`));
    expect([ids.length, new Set(ids).size]).to.deep.equal([42, 42]);
  });

  it('reads as little of a long stream as of a short one', async () => {
    const [post, other] = [await write(ann), await kith.member()];
    const reads = ['readStream', 'lastOfStream'].map((name) => sinon.spy(kith.services.store, name));
    async function recordsRead(streamPrefix, act) {
      for (const read of reads) read.resetHistory();
      await act();
      const calls = reads
        .flatMap((read) => read.getCalls())
        .filter(({ args }) => args[0].startsWith(streamPrefix));
      return (await Promise.all(calls.map(({ returnValue }) => returnValue))).flat().length;
    }
    const acts = {
      'post-': (round) => dataOf(ann.put(`/api/Post/${post.id}`, { caption: `Edit ${round}` })),
      relationship: (round) => dataOf(ann[round % 2 ? 'delete' : 'post'](`/api/Follow/${other.id}`)),
    };
    for (const [prefix, act] of Object.entries(acts)) {
      for (let round = 0; round < 30; round++) await act(round);
      await kith.settled();
      expect(await recordsRead(prefix, () => act(30)), prefix).to.be.within(1, 3);
    }
  });

  it('neither shows nor remakes what has been deleted', async () => {
    const { id } = await dataOf(send(ann, 'Regret'));
    const remove = () => statusOf(ann.delete(`/api/Post/${id}`, undefined, { 'idempotency-key': 'delete' }));
    expect([await remove(), await remove()]).to.deep.equal([204, 204]);
    await kith.settled();
    expect(await statusOf(send(ann, 'Regret'))).to.equal(404);
    expect(await postIds()).to.deep.equal([]);
  });

  it('keeps the stored answer sealed', async () => {
    const word = marker();
    await dataOf(send(ann, word));
    const [stored] = await kith.sql('select sealed_body from vault_answers where member_id = $1', [ann.id]);
    expect(stored.sealed_body.includes(word)).to.equal(false);
  });

  it('leaves the key free after invalid input, and refuses one that is too long', async () => {
    expect(await statusOf(send(ann, 7))).to.equal(400);
    expect(await statusOf(send(ann))).to.equal(201);
    const { error } = await ann.post(`/api/Follow/${ann.id}`, undefined, {
      'idempotency-key': 'k'.repeat(256),
    });
    expect(error.details).to.have.keys('Idempotency-Key');
  });

  it('runs a request with a streamed answer again as the same command', async () => {
    const run = sinon.stub().resolves(() => undefined);
    const request = { memberId: ann.id, key: 'stream', fingerprint: 'the same' };
    await answerOnce(kith.services, request, run);
    await answerOnce(kith.services, request, run);
    expect(run.secondCall.args[0].commandId).to.equal(run.firstCall.args[0].commandId).and.be.a('string');
  });
});
