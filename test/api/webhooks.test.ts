import { createHmac, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { expect } from 'chai';
import sinon from 'sinon';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Delivery from '../../src/domain/webhooks/delivery.ts';
import { TOPICS } from '../../src/domain/webhooks/webhook.ts';
import { decode } from '../../src/eventstore/codec.ts';
import { ATTEMPTS_KEPT } from '../../src/projections/webhooks/projection.ts';
import { befriend, comment, like, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventPath, groupOf, plan } from '../support/groups.ts';
import { serve } from '../support/loopback.ts';
import { marker, PASSWORD, useService } from '../support/service.ts';

const hmac = (secret, text) => createHmac('sha256', secret).update(text).digest('hex');

describe('webhooks', () => {
  const service = useService({ OUTBOUND_ALLOW_PRIVATE: 'true' });
  let receiver;
  let received;
  let answer;
  let admin;
  let ann;
  let bob;

  before(async () => {
    receiver = await serve(createServer(), ({ headers }, body) => {
      received.push({ headers, text: body.toString(), ...JSON.parse(body) });
      return answer;
    });
    [admin, [ann, bob]] = await Promise.all([service.staff(), service.members('ann', 'bob')]);
    await befriend(ann, bob);
  });
  beforeEach(() => {
    received = [];
    answer = { status: 204 };
  });
  afterEach(async () => {
    for (const { id } of await dataOf(admin.get('/api/webhooks')))
      await dataOf(admin.delete(`/api/webhooks/${id}`));
  });
  after(() => receiver.stop());

  async function register(events = TOPICS, by = admin) {
    const setup = { url: `http://127.0.0.1:${receiver.port}/${marker()}`, events, secret: marker() };
    const webhook = await dataOf(by.post('/api/webhooks', setup));
    return { ...webhook, secret: setup.secret, path: `/api/webhooks/${webhook.id}` };
  }
  const attemptsOf = ({ path }) => dataOf(admin.get(`${path}/deliveries?sortOrder=asc`));
  const topics = () => received.map(({ event }) => event);
  async function sent(action) {
    const result = await action;
    await service.settled();
    return result;
  }
  async function withSettings(chosen, work) {
    service.services.overrideSettings(chosen);
    await work().finally(() => service.services.overrideSettings({}));
  }

  it('cost no job, and no query for each event, while there are none', async () => {
    const query = sinon.spy(service.services.db, 'query');
    await sent(Promise.all(Array.from({ length: 20 }, () => write(ann)))).finally(() => query.restore());
    expect(query.args.filter(([{ text }]) => text.includes('from webhooks')).length).to.be.below(20);
    const tasks = await service.sql(
      `select from graphile_worker._private_job_queues where queue_name like 'webhook-%'`,
    );
    expect(tasks).to.deep.equal([]);
  });

  it('get every event, signed, in the shape of their samples', async () => {
    const webhook = await register();
    expect(webhook).to.deep.include({ status: 'active', events: TOPICS });
    const post = await sent(write(ann, 'Grüße #tea'));
    await sent(dataOf(ann.put(`/api/Post/${post.id}`, { caption: 'Edited' })));
    await sent(comment(bob, post, 'Nice one'));
    await sent(like(bob, post, 'Love'));
    await sent(dataOf(ann.delete(`/api/Post/${post.id}`)));
    const cat = await sent(service.member('cat'));
    await sent(befriend(cat, ann));
    await sent(groupOf(ann, [], { privacy: 'Public' }));
    const picnic = await sent(plan(ann));
    await sent(dataOf(ann.put(eventPath(picnic), { title: 'Supper', startsAt: '2090-01-01T19:00Z' })));
    await sent(dataOf(ann.post(eventPath(picnic, '/cancel'))));

    const data = Object.fromEntries(received.map((each) => [each.event, each.data]));
    expect(topics()).to.have.members([...TOPICS]);
    expect(data['post.created']).to.deep.include({ id: post.id, caption: 'Grüße #tea', hashtags: ['tea'] });
    expect(data['post.updated'].caption).to.equal('Edited');
    expect(data['comment.created']).to.include({ postId: post.id, content: 'Nice one' });
    expect(data['reaction.added']).to.nested.include({ type: 'Love', 'user.id': bob.id });
    expect(data['user.registered']).to.deep.equal({
      id: cat.id,
      username: cat.username,
      fullName: 'cat Test',
    });
    expect(data['friend.request.accepted']).to.include({ fromUserId: cat.id, toUserId: ann.id });

    for (const event of TOPICS) {
      const attempt = await dataOf(admin.post(`${webhook.path}/test`, { event }));
      expect(attempt).to.include({ outcome: 'delivered', statusCode: 204, isTest: true });
      expect(received.at(-1).data).to.have.keys([...Object.keys(data[event]), 'test']);
    }
    for (const { headers, text, event, timestamp, data, signature } of received) {
      expect(headers['x-webhook-signature']).to.equal(hmac(webhook.secret, text));
      expect(signature).to.equal(hmac(webhook.secret, JSON.stringify({ event, timestamp, data })));
    }
  });

  it('get nothing of a post for friends, nor of its shares', async () => {
    const webhook = await register();
    const post = await sent(write(ann, marker(), { visibility: 'Friends' }));
    const share = await sent(dataOf(bob.post(`/api/Post/${post.id}/share`, { visibility: 'Public' })));
    await sent(Promise.all([comment(bob, post), like(bob, post)]));
    await sent(dataOf(bob.delete(`/api/Post/${share.id}`)));
    await sent(dataOf(ann.delete(`/api/Post/${post.id}`)));
    expect([received, await attemptsOf(webhook)]).to.deep.equal([[], []]);
  });

  it("are told of a share's deletion only if it and its original were once public together", async () => {
    const post = await sent(write(ann));
    const share = () => sent(dataOf(bob.post(`/api/Post/${post.id}/share`, { visibility: 'Public' })));
    await register(['post.deleted']);
    const seen = await share();
    await dataOf(ann.put(`/api/Post/${post.id}`, { visibility: 'Friends' }));
    const unseen = await share();
    await sent(Promise.all([seen, unseen].map(({ id }) => dataOf(bob.delete(`/api/Post/${id}`)))));
    expect(received.map(({ data }) => data.id)).to.deep.equal([seen.id]);
  });

  it('get a held post on approval, and never a rejected one', () =>
    withSettings(
      { ContentModeration__Enabled: true, ContentModeration__RejectWords: ['turnip'] },
      async () => {
        await register(['post.created', 'post.updated']);
        const post = await sent(write(ann, 'A turnip'));
        expect(received).to.deep.equal([]);
        await sent(dataOf(ann.put(`/api/Post/${post.id}`, { caption: 'A carrot' })));
        await sent(dataOf(ann.put(`/api/Post/${post.id}`, { caption: 'A leek' })));
        expect(received.map(({ event, data }) => [event, data.caption])).to.deep.equal([
          ['post.created', 'A carrot'],
          ['post.updated', 'A leek'],
        ]);
      },
    ));

  it('are retried under one id until they succeed, following no redirect', async () => {
    const webhook = await register(['post.created']);
    answer = { status: 307, headers: { location: webhook.url } };
    const { caption } = await sent(write(ann, marker()));
    answer = { status: 200 };
    await service.runWaitingJobs();

    const attempts = await attemptsOf(webhook);
    expect(attempts[0]).to.include({ attempt: 1, outcome: 'rejected', statusCode: 307 });
    expect(attempts.at(-1)).to.include({ outcome: 'delivered', retryAt: null });
    expect(received.map(({ headers }) => headers['x-webhook-id'])).to.deep.equal(
      attempts.map(() => attempts[0].deliveryId),
    );
    expect(JSON.stringify(attempts)).not.to.include(caption);
  });

  it('are not retried once the post is no longer public, nor after eight attempts', async () => {
    const webhook = await register(['post.created']);
    answer = { status: 500 };
    const [withdrawn, kept] = await sent(Promise.all([write(ann), write(ann)]));
    await sent(dataOf(ann.put(`/api/Post/${withdrawn.id}`, { visibility: 'OnlyMe' })));
    received = [];
    for (let round = 0; round < 8; round++) await service.runWaitingJobs();
    expect([...new Set(received.map(({ data }) => data.id))]).to.deep.equal([kept.id]);
    expect((await attemptsOf(webhook)).at(-1)).to.include({ attempt: 8, retryAt: null });
  });

  it('are disabled by a 410, until an admin brings them back', async () => {
    const { path } = await register(['post.created']);
    answer = { status: 410 };
    await sent(write(ann));
    answer = { status: 200 };
    await sent(write(ann));
    expect([(await dataOf(admin.get(path))).status, received.length]).to.deep.equal(['disabled', 1]);
    await dataOf(admin.put(path, { status: 'Active', events: 'comment.created' }));
    await sent(comment(bob, await write(ann)));
    expect(topics()).to.deep.equal(['post.created', 'comment.created']);
  });

  it('keep their secret out of sight, and outlast the admin who gave it', async () => {
    const leaver = await service.staff();
    const { id, path, url, secret } = await register(['post.created'], leaver);
    await sent(dataOf(leaver.post('/api/Authentication/close-account', { password: PASSWORD })));
    await service.restart();
    await sent(write(ann));
    const next = marker();
    const changed = await sent(admin.put(path, { secret: next }));
    await sent(write(ann));
    const [first, second] = received;
    expect(first.headers['x-webhook-signature']).to.equal(hmac(secret, first.text));
    expect(second.headers['x-webhook-signature']).to.equal(hmac(next, second.text));

    const { store, vault } = service.services;
    const logged = async () =>
      (await decode(await store.readStream(`webhook-${id}`), vault.keys)).map(({ data }) => data);
    const history = await logged();
    expect(history[0].url).to.equal(url);
    expect(JSON.stringify([history, changed.body, service.logs])).not.to.match(
      new RegExp(`${secret}|${next}`),
    );
    await sent(dataOf(admin.delete(path)));
    expect(JSON.stringify(await logged())).not.to.include(url);
    expect((await vault.keys.read(history.map(({ secretId }) => secretId))).size).to.equal(0);
  });

  it('keep a bounded log', async () => {
    const webhook = await register(['post.deleted']);
    const attempt = {
      webhookId: webhook.id,
      topic: 'post.deleted',
      isTest: true,
      attempt: 1,
      outcome: 'delivered',
    };
    const deliveryIds = Array.from({ length: ATTEMPTS_KEPT + 5 }, () => randomUUID());
    await Promise.all(
      deliveryIds.map((deliveryId) =>
        execute(newCommand(service.services, undefined), Delivery.stream(deliveryId), (last) =>
          Delivery.record(last, { ...attempt, deliveryId, durationMs: 1 }),
        ),
      ),
    );
    const { deliveryId } = await dataOf(admin.post(`${webhook.path}/test`));
    const { data, body } = await admin.get(`${webhook.path}/deliveries`);
    expect([body.pagination.total, data[0].deliveryId]).to.deep.equal([ATTEMPTS_KEPT, deliveryId]);
  });

  it('refuse bad input, members, and private addresses unless those are allowed', async () => {
    const { url, path } = await register(['post.created']);
    const setup = { url, events: ['post.created'], secret: 'secret' };
    for (const [field, value] of [
      ['url', 'not an address'],
      ['events', []],
      ['events', ['post.liked']],
      ['secret', ' '],
    ]) {
      expect((await admin.post('/api/webhooks', { ...setup, [field]: value })).error.details).to.have.keys(
        field,
      );
    }
    expect(await statusOf(ann.post('/api/webhooks', setup))).to.equal(403);

    await service.restart({ OUTBOUND_ALLOW_PRIVATE: 'false' });
    expect((await admin.post('/api/webhooks', setup)).error.message).to.include('private');
    expect((await dataOf(admin.post(`${path}/test`))).outcome).to.equal('refusedAddress');
    expect(received).to.deep.equal([]);
  });
});
