import { expect } from 'chai';
import { MINUTE } from '../../src/platform/clock.ts';
import { befriend, block, follow, like, write } from '../support/actions.ts';
import { conversationUrl, tell } from '../support/chat.ts';
import { dataOf } from '../support/client.ts';
import { connect } from '../support/hubs.ts';
import { useService } from '../support/service.ts';
import { workOf } from './work.ts';

const SIZES = [400, 4000];

describe('a member with ten times as much', () => {
  const kith = useService({}, { damagesReadModels: true });
  const stars = [];
  let visitor;

  /** A member with so many friends, followers, posts, comments on a blog, reactions to a post and unread notifications of those. */
  async function star(size) {
    const [member, fan] = await kith.members('star', 'fan');
    const post = await write(member);
    const blog = await dataOf(
      member.post('/api/Blog', { title: 'Stars', content: 'Far', status: 'Published' }),
    );
    const remark = () => dataOf(fan.post('/api/blog-comments', { blogId: blog.id, content: 'Nice' }));
    await Promise.all([befriend(member, fan), follow(fan, member), like(fan, post), remark(), remark()]);
    const withdrawn = await remark();
    await dataOf(fan.delete(`/api/blog-comments/${withdrawn.id}`));
    await kith.settled();
    await dataOf(member.put('/api/notification/mark-all-read', {}));
    const other = `md5('${member.id}' || n)::uuid`;
    const copy = (table, model, changes) =>
      kith.sql(`insert into ${table} select copy.* from (select t from ${table} t where ${model}) model,
        generate_series(1, ${size}) n, jsonb_populate_record(model.t, jsonb_build_object(${changes})) copy`);
    await copy('members', `id = '${fan.id}'`, `'id', ${other}, 'username', ${other}`);
    await copy('friendships', `member_id = '${member.id}'`, `'friend_id', ${other}, 'ordinal', -n`);
    await copy('follows', `followed_id = '${member.id}'`, `'follower_id', ${other}, 'ordinal', -n`);
    await copy('reactions', `item_id = '${post.id}'`, `'member_id', ${other}, 'ordinal', -n`);
    await copy('posts', `id = '${post.id}'`, `'id', ${other}, 'ordinal', -n`);
    const changes = `'id', ${other}, 'author_id', ${other}, 'ordinal', -n, 'deleted', false`;
    await copy('blog_comments', `id = '${withdrawn.id}'`, changes);
    await copy(
      'notifications',
      `member_id = '${member.id}' and type = 'PostLiked'`,
      `'id', ${other}, 'sender_id', ${other}, 'ordinal', -n, 'status', 'Unread'`,
    );
    await kith.sql(`
      update graph_totals set friends = friends + ${size}, followers = followers + ${size} where member_id = '${member.id}';
      update author_totals set public_posts = public_posts + ${size} where member_id = '${member.id}';
      update blogs set comments_added = comments_added + ${size} where id = '${blog.id}';
      update posts set reaction_count = reaction_count + ${size} where id = '${post.id}'`);
    return { member, fan, post, blog, size };
  }

  const unreadOf = async (member) => (await dataOf(member.get('/api/notification/unread-count'))).unreadCount;
  const totalOf = async (request) => {
    const { data, pagination } = (await request).body;
    return pagination?.total ?? data.totalCount;
  };

  before(async () => {
    for (const size of SIZES) stars.push(await star(size));
    visitor = await kith.member();
    await kith.sql('analyze');
    await kith.restart();
    await kith.settled();
    for (const { member } of stars) await unreadOf(member);
  });

  const commentsOn = async (viewer, blog) => (await dataOf(viewer.get(`/api/Blog/${blog.id}`))).commentsCount;

  const reads = {
    "a profile's posts": [
      'author_totals',
      1,
      async ({ member }) => (await dataOf(visitor.get(`/api/Authentication/user/${member.id}`))).postsCount,
    ],
    "a friend's profile": [
      'graph_totals',
      1,
      async ({ member, fan }) =>
        (await dataOf(fan.get(`/api/Authentication/user/${member.id}`))).friendsCount,
    ],
    "a blog's comments": ['blog_comments', 2, ({ member, blog }) => commentsOn(member, blog)],
    'the unread count': ['notifications', 0, ({ member }) => unreadOf(member)],
    'the inbox': [
      'notifications',
      0,
      ({ member }) => totalOf(member.get('/api/notification/paged?status=Unread')),
    ],
    'the friend list': ['friendships', 1, ({ member }) => totalOf(member.get('/api/Friendship/friends'))],
    'the followers': [
      'follows',
      1,
      ({ member }) => totalOf(member.get(`/api/Follow/${member.id}/followers`)),
    ],
    'the reactions': [
      'reactions',
      1,
      ({ member, post }) => totalOf(member.get(`/api/Post/${post.id}/reactions`)),
    ],
  };
  for (const [name, [table, real, read]] of Object.entries(reads)) {
    it(`costs the same for ${name}, with an exact total`, async () => {
      const costs = [];
      for (const each of stars) costs.push(await workOf(kith, table, () => read(each)));
      const [small, large] = costs;
      expect(costs.map(({ result }) => result)).to.deep.equal(SIZES.map((size) => size + real));
      expect(large.statements).to.equal(small.statements);
      expect(large.rows).to.be.within(1, Math.min(small.rows + 10, SIZES[0] / 2));
    });
  }

  it('costs the same to be told of a like, and to read a conversation', async () => {
    const { member, fan, size } = stars[1];
    const post = await write(member);
    const hub = await connect(member);
    const { rows } = await workOf(kith, 'notifications', async () => {
      await like(fan, post);
      await hub.heard('NotificationCountUpdated', (count) => count === size + 1);
      const { conversationId } = await tell(fan, member);
      await kith.settled();
      await dataOf(member.post(`${conversationUrl(conversationId)}/read`));
    });
    expect(rows).to.be.within(1, SIZES[0] / 2);
  });

  it('keeps totals true to who may be seen', async () => {
    const { member, fan, post, blog, size } = stars[0];
    const [admin, stranger] = [await kith.staff(), await kith.member()];
    const reactions = (viewer) => totalOf(viewer.get(`/api/Post/${post.id}/reactions`));
    const followers = () => totalOf(stranger.get(`/api/Follow/${member.id}/followers`));
    await block(stranger, fan);
    expect([await reactions(stranger), await followers(), await reactions(member)]).to.deep.equal([
      size,
      size,
      size + 1,
    ]);

    expect([await commentsOn(stranger, blog), await commentsOn(member, blog)]).to.deep.equal([
      size,
      size + 2,
    ]);

    const expiresAt = new Date(kith.clock.now().getTime() + MINUTE).toISOString();
    const notice = { userId: member.id, type: 'General', title: 'Soon gone', message: 'x', expiresAt };
    await dataOf(admin.post('/api/notification', notice));
    expect(await unreadOf(member)).to.equal(size + 1);
    kith.clock.advance(MINUTE);
    expect(await unreadOf(member)).to.equal(size);

    await tell(stranger, member);
    await kith.settled();
    expect(await unreadOf(member)).to.equal(size + 1);
    const until = new Date(kith.clock.now().getTime() + MINUTE).toISOString();
    await dataOf(member.post(`/api/Mute/users/${stranger.id}`, { until }));
    expect(await unreadOf(member)).to.equal(size);
    kith.clock.advance(MINUTE);
    expect(await unreadOf(member)).to.equal(size + 1);
    await block(member, stranger);
    expect(await unreadOf(member)).to.equal(size);

    const other = await write(member);
    await like(admin, other);
    await kith.settled();
    expect(await unreadOf(member)).to.equal(size + 1);
    await dataOf(admin.delete(`/api/Post/${other.id}/reactions`));
    expect(await unreadOf(member)).to.equal(size);
    await like(admin, other);
    expect(await unreadOf(member)).to.equal(size + 1);
    await dataOf(member.delete(`/api/Post/${post.id}`));
    expect(await unreadOf(member)).to.equal(1);
  });
});
