import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { DAY } from '../../src/platform/clock.ts';
import { befriend, block, follow, idsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

const act = (member, action, body) => member.post(`/api/Friendship/${action}`, body);
const read = (member, what) => dataOf(member.get(`/api/Friendship/${what}`));
const ask = (member, other, message) => act(member, 'send-request', { toUserId: other.id, message });
const standing = (member, other) => read(member, `relationship-status?userId2=${other.id}`);
const friendIds = async (member) => idsOf((await read(member, 'friends')).items);

describe('friendships', () => {
  const kith = useService({ MAX_FRIENDS: '4' });

  it('go from a request to friends, and end for both', async () => {
    const [a, b] = await kith.members('a', 'b');
    const { status, data } = await ask(a, b, 'Remember me?');
    const { friendshipId } = data;
    expect([status, data.status]).to.deep.equal([201, 'PendingSent']);
    expect(await statusOf(ask(a, b))).to.equal(409);
    const { items } = await read(b, 'pending-requests');
    expect(items[0]).to.nested.include({ friendshipId, message: 'Remember me?', 'fromUser.id': a.id });
    const relationship = { ...items[0].relationship, status: 'PendingSent' };
    expect((await read(a, 'sent-requests')).items).to.deep.equal([{ ...items[0], relationship }]);
    expect(await standing(a, b)).to.include({ status: 'PendingSent', friendshipId });
    expect(await standing(b, a)).to.include({ status: 'PendingReceived', friendshipId });

    expect(await statusOf(act(b, 'accept-request', { friendshipId }))).to.equal(200);
    expect(await statusOf(act(b, 'accept-request', { friendshipId }))).to.equal(409);
    const { body } = await a.get('/api/Friendship/friends');
    expect(body.message).to.be.a('string');
    expect(body.data).to.include({ totalCount: 1, page: 1, pageSize: 20, totalPages: 1 });
    expect(body.data.items[0]).to.include({
      id: b.id,
      userName: b.username,
      firstName: 'b',
      lastName: 'Test',
      email: b.email,
      isActive: false,
    });
    expect(await standing(b, a)).to.include({ status: 'Friends', isFollowing: false });

    expect(await statusOf(act(b, 'unfriend', { userId2: a.id }))).to.equal(200);
    expect(await statusOf(act(a, 'unfriend', { userId2: b.id }))).to.equal(409);
    expect([await friendIds(a), await friendIds(b)]).to.deep.equal([[], []]);
  });

  it('can be asked for again after a refusal or a withdrawal', async () => {
    const [a, b] = await kith.members('a', 'b');
    await dataOf(act(b, 'decline-request', await dataOf(ask(a, b))));
    kith.clock.advance(31 * DAY);
    await dataOf(act(a, 'cancel-request', await dataOf(ask(a, b))));
    expect(await standing(a, b)).to.include({ status: 'None', friendshipId: null });
    expect(await read(b, 'pending-requests')).to.deep.include({ items: [], totalCount: 0 });
  });

  it('become one when requests cross', async () => {
    const [a, b] = await kith.members('a', 'b');
    const [one, other] = await Promise.all([dataOf(ask(a, b)), dataOf(ask(b, a))]);
    expect(one.friendshipId).to.equal(other.friendshipId);
    expect([await friendIds(a), await friendIds(b)]).to.deep.equal([[b.id], [a.id]]);
  });

  it('do not exist for someone who guesses their number', async () => {
    const [a, b, c] = await kith.members('a', 'b', 'c');
    const request = await dataOf(ask(a, b));
    for (const action of ['accept-request', 'decline-request', 'cancel-request']) {
      const guessed = await act(c, action, request);
      expect(guessed.status).to.equal(404);
      expect(guessed.body).to.deep.equal((await act(c, action, { friendshipId: 2 ** 31 - 1 })).body);
    }
    expect(await statusOf(act(a, 'accept-request', request))).to.equal(403);
    expect(await statusOf(act(b, 'cancel-request', request))).to.equal(403);
    expect(await standing(a, b)).to.include({ status: 'PendingSent' });
  });

  it('refuse oneself, nobody and malformed ids', async () => {
    const a = await kith.member('a');
    for (const action of ['send-request', 'block']) {
      const statuses = [a.id, randomUUID(), 'x'].map((toUserId) => statusOf(act(a, action, { toUserId })));
      expect(await Promise.all(statuses)).to.deep.equal([400, 404, 400]);
    }
    expect(await statusOf(act(a, 'accept-request', { friendshipId: 2 ** 31 }))).to.equal(400);
  });

  it('are paged, sorted and capped', async () => {
    const [a, early, late, ...friends] = await kith.members('a', 'early', 'late', 'zed', 'Yan', 'xia', 'Wim');
    const request = await dataOf(ask(early, a));
    await befriend(a, ...friends);
    const second = await read(a, 'friends?page=2&pageSize=3');
    expect(second).to.include({ totalCount: 4, totalPages: 2, hasNext: false });
    expect(idsOf(second.items)).to.deep.equal([friends[0].id]);
    expect(idsOf((await read(a, 'friends?sortBy=username&sortOrder=asc')).items)).to.deep.equal(
      idsOf(friends).reverse(),
    );
    expect(await statusOf(ask(late, a))).to.equal(409);
    expect(await statusOf(act(a, 'accept-request', request))).to.equal(409);
  });

  it('are searched by any part of a name, in any script', async () => {
    const [a] = await kith.members('a', 'jose');
    const [jose, olga, taro] = await Promise.all(
      ['José Núñez', 'Ольга Иванова', '山田太郎'].map((fullName) => kith.member('friend', { fullName })),
    );
    await befriend(a, jose, olga, taro);
    const search = async (q) =>
      idsOf((await dataOf(a.get(`/api/friends/search?q=${encodeURIComponent(q)}`))).items);
    for (const [q, friend] of [
      [' nunez  JOSE ', jose],
      ['ольга', olga],
      ['太郎', taro],
      [`@${olga.username}`, olga],
    ])
      expect(await search(q), q).to.deep.equal([friend.id]);
    expect(await search('%')).to.deep.equal([]);
    expect(await statusOf(a.get('/api/friends/search?q=%00'))).to.equal(400);
  });

  it('give mutual friends, and suggestions without their email', async () => {
    const [a, b, c, close, far, asked, blocker] = await kith.members(
      'a',
      'b',
      'c',
      'close',
      'far',
      'asked',
      'blocker',
    );
    await befriend(b, a, close, far);
    await befriend(c, a, close, asked, blocker);
    await Promise.all([dataOf(ask(asked, a)), block(blocker, a)]);

    expect(idsOf(await read(a, `mutual-friends?userId2=${close.id}`))).to.have.members([b.id, c.id]);
    const { body } = await a.get('/api/Friendship/suggestions');
    expect(
      body.data.map(({ id, mutualFriendsCount, email }) => [id, mutualFriendsCount, email]),
    ).to.deep.equal([
      [close.id, 2, null],
      [far.id, 1, null],
    ]);
    expect(body.pagination.total).to.equal(2);
  });

  describe('and a block', () => {
    it('end together with follows, and do not come back when it is lifted', async () => {
      const [a, b] = await kith.members('a', 'b');
      await Promise.all([befriend(a, b), follow(a, b), follow(b, a)]);
      expect(await statusOf(act(a, 'block', { toUserId: b.id }))).to.equal(201);
      expect(await statusOf(act(a, 'block', { toUserId: b.id }))).to.equal(200);
      expect(await standing(a, b)).to.include({ status: 'Blocked' });
      expect((await read(a, 'blocked')).items[0]).to.include({ id: b.id, email: null });
      expect(await read(b, 'blocked')).to.include({ totalCount: 0 });

      await dataOf(act(a, 'unblock', { toUserId: b.id }));
      expect(await standing(b, a)).to.include({ status: 'None', isFollowing: false, isFollowedBy: false });
    });

    it('make the blocker look like someone who never existed', async () => {
      const [a, b] = await kith.members('a', 'b');
      const request = await dataOf(ask(a, b));
      await block(a, b);
      const tryAll = (id) =>
        Promise.all(
          [
            ask(b, { id }),
            act(b, 'unfriend', { userId2: id }),
            act(b, 'unblock', { toUserId: id }),
            b.post(`/api/Follow/${id}`),
            ...[
              'Friendship/relationship-status?userId2=ID',
              'Friendship/mutual-friends?userId2=ID',
              'Follow/ID/followers',
              'Post/users/ID/posts',
              'Authentication/user/ID',
            ].map((path) => b.get(`/api/${path.replace('ID', id)}`)),
          ].map(async (call) => (await call).error),
        );
      const unknown = await tryAll(randomUUID());
      expect(unknown.map(({ code }) => code)).to.deep.equal(Array(9).fill('NOT_FOUND'));
      expect(await tryAll(a.id)).to.deep.equal(unknown);
      expect(await statusOf(act(b, 'accept-request', request))).to.equal(404);
      expect(await read(b, 'pending-requests')).to.include({ totalCount: 0 });
    });
  });
});
