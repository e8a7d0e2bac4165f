import { expect } from 'chai';
import { befriend, block, follow, idsOf, like, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

describe('recommendations', () => {
  const kith = useService();

  it('of content give the reason, and leave out the feed and all that is hidden', async () => {
    const [me, friend, near, far, followed, blocker] = await kith.members(
      ...'abcdef'.split('').map((n) => `m${n}`),
    );
    await Promise.all([befriend(friend, me, near), follow(me, followed), block(blocker, me)]);
    for (const member of [me, friend, followed, blocker]) await write(member, '#chess');
    await write(near, '#chess', { visibility: 'Friends' });
    const posts = [];
    for (const caption of ['liked by a friend', '#Chess', 'liked by another', 'plain', 'liked by me'])
      posts.push(await write(far, caption));
    await write(near, 'near');
    await Promise.all([like(friend, posts[0]), like(near, posts[2]), like(me, posts[4])]);
    await kith.settled();

    const items = await dataOf(me.get('/api/recommendations/content'));
    expect(items.map(({ caption, reasonType, reason }) => [caption, reasonType, reason])).to.deep.equal([
      ['liked by a friend', 'FriendsReacted', '1 friend reacted to this'],
      ['#Chess', 'SharedHashtag', 'You have posted or saved #chess'],
      ['near', 'MutualFriends', '1 mutual friend with the author'],
      ['liked by another', 'Popular', 'Others are responding to this'],
      ['plain', 'Recent', 'Recently posted'],
    ]);
    const { body } = await me.get('/api/recommendations/content?limit=2&page=3');
    expect(body.pagination.total).to.equal(5);
    expect(idsOf(body.data)).to.deep.equal([posts[3].id]);
  });

  it('of friends trust a mutual friend with few friends more than one with many', async () => {
    const [me, quiet, close] = await kith.members('me', 'quiet', 'close');
    const [hub, blocker, ...crowd] = await kith.members('hub', 'blocker', 'crowd', 'crowd');
    await Promise.all([befriend(quiet, me, close), befriend(hub, me, blocker, ...crowd)]);
    await block(blocker, me);

    const people = await dataOf(me.get('/api/recommendations/friends'));
    expect(people[0]).to.include({ id: close.id, reason: '1 mutual friend', email: null });
    expect(idsOf(people.slice(1))).to.have.members(idsOf(crowd));
    expect(idsOf(await dataOf(me.get('/api/Friendship/suggestions')))).to.deep.equal(idsOf(people));
  });
});
