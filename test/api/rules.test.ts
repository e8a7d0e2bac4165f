import { randomUUID } from 'node:crypto';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import sinon from 'sinon';
import { Unavailable } from '../../src/platform/errors.ts';
import { block, comment, follow, idsOf, like, write } from '../support/actions.ts';
import { Client, dataOf, routes, statusOf } from '../support/client.ts';
import { formOf } from '../support/media.ts';
import { marker, useService } from '../support/service.ts';

const FAMILY = '👨‍👩‍👧‍👦';

describe('the rules for every route', () => {
  const kith = useService({}, { expectErrors: true });
  let ann, bob, post, posts;

  before(async () => {
    [ann, bob] = await kith.members('ann', 'bob');
    posts = `/api/Post/users/${ann.id}`;
    post = await write(ann);
  });
  afterEach(() => sinon.restore());

  async function expectInvalid(call, field, words = '') {
    const { status, error } = await call;
    expect(status, field).to.equal(400);
    expect(error.code).to.equal('VALIDATION_ERROR');
    expect(error.details).to.have.keys(field);
    expect(error.details[field].join()).to.include(words);
  }

  it('puts even what is not HTTP, or has oversized headers, in the envelope', async () => {
    const { status, error } = await kith.anonymous.get(`/api/health?${'x'.repeat(20_000)}`);
    expect([status, error.code]).to.deep.equal([431, 'VALIDATION_ERROR']);
    expect(error.message).to.include('16384 bytes');

    const answer = await text(connect(kith.services.settings.PORT, '127.0.0.1').end('Hello?\r\n\r\n'));
    expect(answer).to.match(/^HTTP\/1.1 400 /);
    expect(JSON.parse(answer.split('\r\n\r\n')[1]).error.message).to.equal('The request is not valid HTTP.');
  });

  describe('who is calling', () => {
    it('forbids naming anyone else as the caller, in the path or the query', async () => {
      expect(await statusOf(bob.post(posts, { caption: 'Forged' }))).to.equal(403);
      for (const address of [
        `/api/Post/feed/home?userId=${ann.id}`,
        `/api/Post/${post.id}?requestingUserId=${ann.id}`,
        `/api/Post/saved?userId=${ann.id}`,
      ]) {
        expect(await statusOf(bob.get(address)), address).to.equal(403);
        expect(await statusOf(ann.get(address)), address).to.equal(200);
      }
    });

    it('gives a claim no weight without a token', async () => {
      const hidden = await write(ann, 'Mine', { visibility: 'OnlyMe' });
      const address = `/api/Post/${hidden.id}?requestingUserId=${ann.id}`;
      expect(await statusOf(kith.anonymous.get(address))).to.equal(404);
      expect(await statusOf(kith.anonymous.get('/api/health?userId=nobody'))).to.equal(200);
    });

    it('holds every route to its access rule', async () => {
      const forger = new Client(() => kith.url, { token: `${ann.token}x` });
      for (const { method, path, access } of routes.filter((route) => route.access !== 'public')) {
        const address = path.replace(/{\w+}/g, randomUUID());
        const statusFor = (client) => statusOf(client.call(method, address));
        expect(await statusFor(forger), path).to.equal(401);
        if (access === 'optional') continue;
        expect(await statusFor(kith.anonymous), path).to.equal(401);
        if (access !== 'User') expect(await statusFor(ann), path).to.equal(403);
      }
    });

    it('answers for a hidden thing just as for one that never was', async () => {
      const eve = await kith.member('eve');
      const [own, deleted] = [await write(ann, 'Mine', { visibility: 'OnlyMe' }), await write(ann)];
      await dataOf(ann.delete(`/api/Post/${deleted.id}`));
      await block(ann, eve);
      const never = await bob.get(`/api/Post/${randomUUID()}`);
      expect(never.status).to.equal(404);
      for (const [viewer, { id }] of [
        [bob, own],
        [kith.anonymous, own],
        [ann, deleted],
        [eve, post],
      ]) {
        expect((await viewer.get(`/api/Post/${id}`)).body).to.deep.equal(never.body);
      }
      expect(await statusOf(bob.delete(`/api/Post/${own.id}`))).to.equal(404);
      expect(await statusOf(bob.delete(`/api/Post/${post.id}`))).to.equal(403);
    });
  });

  describe('statuses and errors', () => {
    it('tells creations, repeats, conflicts and deletions apart', async () => {
      const save = `/api/Post/${post.id}/save`;
      expect([await statusOf(bob.post(save)), await statusOf(bob.post(save))]).to.deep.equal([201, 409]);
      const { status, bytes } = await bob.delete(save);
      expect([status, bytes.length]).to.deep.equal([204, 0]);
      await follow(bob, ann);
      expect(await statusOf(bob.post(`/api/Follow/${ann.id}`))).to.equal(200);
    });

    it('envelopes an unknown route or method', async () => {
      for (const call of [ann.get('/nowhere'), ann.get('/api/Post/a/b/c'), ann.call('PATCH', posts, {})]) {
        expect((await call).error.code).to.equal('NOT_FOUND');
      }
    });

    it('names what is malformed', async () => {
      await expectInvalid(ann.get('/api/Post/42'), 'postId', 'GUID');
      await expectInvalid(ann.get('/api/Post/%E0%A4%A'), 'path', 'percent');
      await expectInvalid(ann.post(posts, Buffer.from('{"caption":')), 'body', 'JSON');
      await expectInvalid(ann.post(posts, ['Hello']), 'body');
      await expectInvalid(ann.post(posts, { caption: 7 }), 'caption', 'text');
      await expectInvalid(ann.post(posts, { caption: 'a'.repeat(1024 * 1024) }), 'body', '1048576');
      await expectInvalid(ann.post(posts, Buffer.from('{}'), { 'content-encoding': 'gzip' }), 'body');
    });

    it('refuses a broken upload', async () => {
      const cut = Buffer.from('--b\r\nContent-Disposition: form-data; name="caption"\r\n\r\nHel');
      for (const type of ['multipart/form-data; boundary=b', 'multipart/form-data']) {
        expect((await ann.post(posts, cut, { 'content-type': type })).error.code).to.equal(
          'VALIDATION_ERROR',
        );
      }
    });

    it('answers 503 with Retry-After while a store is down', async () => {
      sinon.stub(kith.services.store, 'append').rejects(new Unavailable('The log is out of reach.'));
      const { status, headers } = await ann.post(posts, { caption: 'Hello' });
      expect([status, headers.get('retry-after')]).to.deep.equal([503, '2']);
    });

    it('keeps the cause of a fault for the log, under the request id', async () => {
      const cause = marker();
      sinon.stub(kith.services.store, 'append').rejects(new Error(cause));
      const response = await fetch(`${kith.url}/api/Post/${post.id}/save`, {
        method: 'POST',
        headers: { authorization: `Bearer ${ann.token}` },
      });
      expect(response.status).to.equal(500);
      expect(await response.text())
        .to.include('INTERNAL_ERROR')
        .and.not.include(cause);
      const errors = kith.logs.filter(({ level }) => level >= 50);
      expect(errors.map(({ requestId, err }) => [requestId, err.message])).to.deep.equal([
        [response.headers.get('x-request-id'), cause],
      ]);
    });
  });

  describe('lists', () => {
    it('pages by limit, with no repeat or gap', async () => {
      const author = await kith.member();
      const written = await Promise.all([1, 2, 3, 4, 5].map(() => write(author)));
      const pages = await Promise.all(
        [1, 2, 3, 4].map((page) => ann.get(`/api/Post/users/${author.id}/posts?limit=2&page=${page}`)),
      );
      expect(pages.flatMap(({ data }) => idsOf(data))).to.have.members(idsOf(written));
      expect(pages[2].body.pagination).to.deep.equal({
        page: 3,
        limit: 2,
        total: 5,
        totalPages: 3,
        hasNext: false,
        hasPrevious: true,
      });
    });

    it('clamps a size, and refuses a page or size that is no positive 32-bit integer', async () => {
      expect((await ann.get(`${posts}/posts?limit=101`)).body.pagination.limit).to.equal(100);
      expect((await ann.get('/api/Post/saved?pageSize=2147483647')).data.pageSize).to.equal(100);
      for (const value of ['0', '-1', '1.5', 'x', '1e3', '2147483648']) {
        await expectInvalid(ann.get(`${posts}/posts?page=${value}`), 'page');
        await expectInvalid(ann.get(`${posts}/posts?limit=${value}`), 'limit');
        await expectInvalid(ann.get(`/api/Post/saved?pageSize=${value}`), 'pageSize');
      }
      await expectInvalid(ann.get(`${posts}/posts?sortBy=id;drop`), 'sortBy', 'createdAt');
    });

    it('survives the last page and a made-up cursor on every list', async () => {
      const { id: commentId } = await comment(bob, post);
      await like(bob, post);
      const ids = { userId: ann.id, commentId };
      const cursors = ['0', '-1,-1', '999999999999999', Array(6).fill('999999999999999').join()];
      const queries = [
        'page=2147483647&limit=100&pageSize=100',
        ...cursors.flatMap((text) =>
          ['cursor', 'changedSince'].map((name) => `${name}=${Buffer.from(text).toString('base64url')}`),
        ),
      ];
      for (const { path, reply } of routes.filter(({ reply }) => reply.query?.page)) {
        const address = path.replace(/{(\w+)}/g, (_, name) => ids[name] ?? post.id);
        for (const query of queries.filter((each) => each.split('=')[0] in reply.query)) {
          expect(await statusOf(ann.get(`${address}?userId=${ann.id}&${query}`)), path).to.be.below(500);
        }
      }
      await expectInvalid(ann.get(`/api/Comment/post/${post.id}?cursor=nonsense`), 'cursor');
    });
  });

  describe('letter case and blanks', () => {
    it('reads paths, ids, enum values and booleans in any case, and ignores a trailing slash', async () => {
      const own = ann.id.toUpperCase();
      const made = await dataOf(
        ann.post(`/API/POST/USERS/${own}/`, { caption: 'Hi', visibility: 'fRIENDS' }),
      );
      expect(made.visibility).to.equal('Friends');
      const [item] = await dataOf(ann.get(`/api/post/FEED/home/?userId=${own}&includeScoreDetails=TRUE`));
      expect(item).to.have.property('scoreDetails');
    });

    it('ignores unknown fields, nulls and empty query values', async () => {
      const made = await write(ann, 'Hi', { visibility: null, taggedUserIds: null, mood: 'good' });
      expect(made.visibility).to.equal('Public');
      const { body } = await ann.get(`${posts}/posts?page=&limit=&sortBy=&requestingUserId=&mood=good`);
      expect(body.pagination).to.include({ page: 1, limit: 20 });
    });
  });

  describe('text', () => {
    it('comes back as typed, from JSON and from either kind of form', async () => {
      const caption = `  हिन्दी e\u0301 שלום <b>&amp;</b> '); -- \\u0000 ${FAMILY}\t`;
      for (const body of [{ caption }, new URLSearchParams({ caption }), formOf(['caption', caption])]) {
        expect((await dataOf(ann.post(posts, body))).caption).to.equal(caption);
      }
    });

    it('is measured in the characters that people see, with a cap on bytes', async () => {
      expect((await write(ann, FAMILY.repeat(5000))).caption).to.equal(FAMILY.repeat(5000));
      for (const caption of [FAMILY.repeat(5001), 'a'.repeat(5001), `a${'\u0301'.repeat(200_000)}`]) {
        await expectInvalid(ann.post(posts, { caption }), 'caption', '5000');
      }
    });

    it('cannot hold NUL or half a surrogate pair', async () => {
      for (const caption of ['a\0b', 'a\ud83db'])
        await expectInvalid(ann.post(posts, { caption }), 'caption', 'NUL');
      const login = { email: 'a\0@example.com', password: 'anything' };
      await expectInvalid(kith.anonymous.post('/api/Authentication/login', login), 'email', 'NUL');
    });
  });

  it('logs each request by its id, and nothing secret or personal', async () => {
    const word = marker();
    await write(ann, word);
    await ann.get(`/api/${word}?access_token=${ann.token}`);
    await ann.post(posts, Buffer.from(`{"caption": ${word}`));
    const { headers } = await ann.get(`/api/Post/${post.id}?q=${word}`);
    expect(kith.logs.find(({ requestId }) => requestId === headers.get('x-request-id'))).to.include({
      method: 'GET',
      route: '/api/Post/{postId}',
      status: 200,
      userId: ann.id,
    });
    const log = JSON.stringify(kith.logs);
    for (const secret of [word, ann.token, ann.refreshToken, ann.password, ann.email])
      expect(log.includes(secret), secret).to.equal(false);
  });
});
