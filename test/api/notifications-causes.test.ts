import { expect } from 'chai';
import { DAY } from '../../src/platform/clock.ts';
import { befriend, block, comment, follow, like, notificationsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

const read = (member, rest) => dataOf(member.get(`/api/notification/${rest}`));
const ask = (member, other) => dataOf(member.post('/api/Friendship/send-request', { toUserId: other.id }));

describe('notifications are caused by', () => {
  const kith = useService({}, { welcomesStrangers: true });

  /** Oldest first, as `[type, sender's id, actionData]`. */
  async function told(member, ...types) {
    await kith.settled();
    const lists = await Promise.all(
      types.map((type) => notificationsOf(member, `type=${type}&sortOrder=asc`)),
    );
    return lists.flat().map(({ type, senderId, actionData }) => [type, senderId, JSON.parse(actionData)]);
  }

  it('each step of a friendship, and by following', async () => {
    const [a, b] = await kith.members('a', 'b');
    const first = { friendshipId: (await ask(a, b)).friendshipId };
    await dataOf(b.post('/api/Friendship/decline-request', first));
    kith.clock.advance(31 * DAY);
    const second = { friendshipId: (await ask(a, b)).friendshipId };
    await dataOf(b.post('/api/Friendship/accept-request', second));
    await dataOf(b.post('/api/Friendship/unfriend', { userId2: a.id }));
    await follow(b, a);
    expect(await told(a, 'UserFollowed')).to.deep.equal([['UserFollowed', b.id, {}]]);
    await dataOf(b.delete(`/api/Follow/${a.id}`));

    expect(await told(b, 'FriendRequest')).to.have.deep.members(
      [
        { ...first, outcome: 'Declined' },
        { ...second, outcome: 'Accepted' },
      ].map((data) => ['FriendRequest', a.id, data]),
    );
    expect(
      await told(a, 'FriendDeclined', 'FriendAccepted', 'FriendRemoved', 'UserFollowed', 'UserUnfollowed'),
    ).to.deep.equal([
      ['FriendDeclined', b.id, first],
      ['FriendAccepted', b.id, second],
      ['FriendRemoved', b.id, second],
      ['UserUnfollowed', b.id, {}],
    ]);
  });

  it("others' responses to a post, and a like only once", async () => {
    const [author, fan] = await kith.members('author', 'fan');
    const post = await write(author);
    const postId = post.id;
    await like(fan, post);
    await kith.settled();
    await dataOf(fan.delete(`/api/Post/${postId}/reactions`));
    await Promise.all([like(fan, post, 'Love'), like(author, post), write(author)]);
    const commentId = (await comment(fan, post)).id;
    const shareId = (await dataOf(fan.post(`/api/Post/${postId}/share`))).id;
    const reply = await comment(author, post, 'Thanks', { parentCommentId: commentId });
    await dataOf(author.post(`/api/Comment/${commentId}/reactions`, { type: 'Like' }));

    expect(await told(author, 'FirstPost', 'PostLiked', 'PostCommented', 'PostShared')).to.deep.equal([
      ['FirstPost', null, { postId }],
      ['PostLiked', fan.id, { postId }],
      ['PostCommented', fan.id, { postId, commentId }],
      ['PostShared', fan.id, { postId, shareId }],
    ]);
    expect(await told(fan, 'PostCommented', 'PostLiked')).to.deep.equal([
      ['PostCommented', author.id, { postId, commentId: reply.id, kind: 'commentReply' }],
      ['PostLiked', author.id, { postId, commentId, kind: 'commentReaction' }],
    ]);
    expect((await notificationsOf(author, 'type=PostLiked'))[0]).to.nested.include({
      userId: author.id,
      'sender.username': fan.username,
      message: 'fan Test reacted to your post.',
      actionUrl: `/posts/${postId}`,
      status: 'Unread',
      readAt: null,
    });
  });

  it('mentions and tags, once the member may see the post', async () => {
    const [author, named] = await kith.members('author', 'named');
    const post = await write(author, `@${named.username}`, {
      visibility: 'Friends',
      taggedUserIds: [named.id],
    });
    const postId = post.id;
    expect(await told(named, 'PostMentioned', 'PostTagged')).to.deep.equal([]);
    await dataOf(author.put(`/api/Post/${postId}`, { visibility: 'Public' }));
    await dataOf(author.put(`/api/Post/${postId}`, { caption: `Again @${named.username}` }));
    const commentId = (await comment(author, post, `@${named.username}`)).id;
    expect(await told(named, 'PostMentioned', 'PostTagged')).to.have.deep.members([
      ['PostMentioned', author.id, { postId, commentId, kind: 'commentMention' }],
      ['PostTagged', author.id, { postId }],
    ]);
  });

  it('achievements, once each', async () => {
    const [star, ...fans] = await kith.members('star', ...Array(11).fill('fan'));
    const post = await write(star);
    const admire = (some) =>
      Promise.all(some.flatMap((fan) => [like(fan, post), follow(fan, star), befriend(fan, star)]));
    await admire(fans.slice(0, 9));
    expect(await told(star, 'PopularPost', 'MilestoneReached')).to.deep.equal([]);
    await Promise.all([admire(fans.slice(9)), ...fans.map(() => write(star))]);
    expect(await told(star, 'PopularPost', 'MilestoneReached')).to.have.deep.members([
      ['PopularPost', null, { postId: post.id, count: 10 }],
      ...['friends', 'followers', 'posts'].map((of) => ['MilestoneReached', null, { of, count: 10 }]),
    ]);
  });

  it('nothing that a block ends, and are hidden while it lasts', async () => {
    const [a, b] = await kith.members('a', 'b');
    await Promise.all([befriend(a, b), follow(a, b)]);
    await kith.settled();
    const [earlier] = await notificationsOf(b);
    await block(a, b);
    expect(await notificationsOf(b)).to.deep.equal([]);
    expect(await read(b, 'unread-count')).to.include({ unreadCount: 0 });
    expect(await read(b, 'stats')).to.include({ totalNotifications: 0 });
    expect(await statusOf(b.get(`/api/notification/${earlier.id}`))).to.equal(404);
    await dataOf(a.post('/api/Friendship/unblock', { toUserId: b.id }));
    expect(await told(b, 'FriendRemoved', 'UserUnfollowed')).to.deep.equal([]);
  });

  it('no kind that the member has switched off', async () => {
    const [quiet, other] = await kith.members('quiet', 'other');
    await dataOf(
      quiet.put('/api/Notification', {
        friendRequestNotifications: false,
        postReactionNotifications: false,
        commentNotifications: false,
      }),
    );
    const post = await write(quiet);
    await Promise.all([ask(other, quiet), like(other, post), comment(other, post), follow(other, quiet)]);
    expect(await told(quiet, 'FriendRequest', 'PostLiked', 'PostCommented', 'UserFollowed')).to.deep.equal([
      ['UserFollowed', other.id, {}],
    ]);
  });
});
