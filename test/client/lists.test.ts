import { expect } from 'chai';
import { createKith, dataOf } from '../../src/client/index.ts';
import { comment, idsOf, write } from '../support/actions.ts';
import { useService } from '../support/service.ts';

describe("the typed client's lists", () => {
  const kith = useService();
  const clientOf = ({ token }, send = fetch) => createKith({ url: kith.url, tokens: { token }, fetch: send });

  async function all(items) {
    const found = [];
    for await (const item of items) found.push(item);
    return found;
  }

  it('gives every item once, however the list is paged', async () => {
    const [ann, bob] = [await kith.staff('Admin'), await kith.member()];
    const posts = [];
    for (const caption of 'abcde') posts.unshift(await write(ann, caption));
    for (const post of posts) await comment(bob, post);
    for (const content of 'abc') await ann.post(`/api/Story/users/${ann.id}`, { content });
    await kith.settled();
    const client = clientOf(ann);
    const path = { userId: ann.id };
    const items = (route, query) => all(client.items(route, { params: { path, query } }));

    expect(idsOf(await items('/api/Post/users/{userId}/posts', { limit: 2 }))).to.deep.equal(idsOf(posts));
    expect(
      idsOf(await items('/api/Post/feed/home', { ...path, limit: 2, offset: 1, sort: 'recent' })),
    ).to.deep.equal(idsOf(posts.slice(1)));
    expect(
      await items('/api/notification/paged', { pageSize: 2, type: 'PostCommented', cursor: null }),
    ).to.have.length(5);
    expect(await items('/api/story/feed/{userId}/recommended', { limit: 2 })).to.have.length(3);
    expect(await items('/api/admin/events', { pageSize: 2, type: 'PostCreated' })).to.have.length(5);
    expect(await items('/api/admin/users', { limit: 1 })).to.have.length(2);
  });

  it('catches up on every change, from where a failure left it', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const say = (content) =>
      dataOf(clientOf(bob).POST('/api/Chat/messages', { body: { recipientId: ann.id, content } }));
    const old = await say('old');
    const seen = [];
    let failsAt;
    const client = clientOf(ann, (request) =>
      seen.length === failsAt ? Promise.reject(new Error('Offline')) : fetch(request),
    );
    const changes = client.changes(
      '/api/Chat/changes',
      ({ content, isDeleted }) => seen.push(isDeleted || content),
      {
        params: { query: { limit: 2 } },
      },
    );
    await changes.catchUp();
    expect(seen).to.deep.equal([]);

    for (const content of 'abc') await say(content);
    await bob.delete(`/api/Chat/messages/${old.id}`);
    failsAt = 2;
    expect(await changes.catchUp().catch(({ message }) => message)).to.equal('Offline');
    failsAt = undefined;
    await Promise.all([changes.catchUp(), changes.catchUp()]);
    expect(seen).to.deep.equal(['a', 'b', 'c', true]);
  });
});
