import { expect } from 'chai';
import sinon from 'sinon';
import { befriend, comment, feed, follow, like, notificationsOf, write } from '../support/actions.ts';
import { dataOf, routes } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { useService } from '../support/service.ts';

// What keeps Kith fast, as far as it can be checked without a clock.

const SOME = 6;

describe('the work that a request causes', () => {
  const kith = useService({}, { damagesReadModels: true });
  let reader;
  let friends;
  let values;

  before(async () => {
    reader = await kith.staff();
    friends = await kith.members(...Array(SOME).fill('friend'));
    for (const friend of friends) await befriend(friend, reader);
    const post = await write(reader, 'Peaches #fruit');
    const thread = await comment(reader, post);
    const { storyId } = await dataOf(reader.post(`/api/Story/users/${reader.id}`, { content: 'x' }));
    const blog = await dataOf(
      reader.post('/api/Blog', { title: 'Peaches', content: 'x', status: 'Published' }),
    );
    const group = await dataOf(
      reader.post('/api/Chat/groups', { name: 'x', memberIds: friends.map(({ id }) => id) }),
    );
    for (const friend of friends) {
      const own = await write(friend, `Peaches #fruit @${reader.username}`);
      await Promise.all([
        follow(friend, reader),
        like(friend, post),
        comment(friend, post),
        comment(friend, post, 'x', { parentCommentId: thread.id }),
        dataOf(reader.post(`/api/Post/${own.id}/save`)),
        dataOf(reader.post(`/api/Post/${own.id}/share`)),
        dataOf(friend.post(`/api/Story/users/${friend.id}`, { content: 'x' })),
        dataOf(friend.post(`/api/story/${storyId}/views`, { viewDurationSeconds: 1 })),
        dataOf(friend.post('/api/Chat/messages', { conversationId: group.id, content: 'x' })),
        dataOf(friend.post('/api/Chat/messages', { recipientId: reader.id, content: 'x' })),
        dataOf(friend.post('/api/Blog', { title: 'Peaches', content: 'x', status: 'Published' })),
        dataOf(friend.post('/api/blog-comments', { blogId: blog.id, content: 'x' })),
        dataOf(friend.post('/api/Moderation/report', { targetType: 'Post', targetId: post.id, reason: 'x' })),
      ]);
    }
    await kith.settled();
    values = {
      userId: reader.id,
      postId: post.id,
      id: post.id,
      commentId: thread.id,
      storyId,
      blogId: blog.id,
      conversationId: group.id,
      tag: 'fruit',
    };
  });
  afterEach(() => sinon.restore());

  it('is the same number of queries for every list, whatever the size of the page', async () => {
    await kith.restart({}, ['api']);
    const { db } = kith.services;
    const spies = [sinon.spy(db, 'query'), sinon.spy(db.adHoc, 'query')];
    const isForARequest = ({ args: [{ text }] }) =>
      !/checkpoints order by|presence_nodes|log_head|from events where position/.test(text);
    const count = () => spies.flatMap((spy) => spy.getCalls()).filter(isForARequest).length;

    async function ask(route, size) {
      const path = route.path.replace(/{(\w+)}/g, (_, name) => values[name] ?? reader.id);
      const query = `limit=${size}&pageSize=${size}&q=peaches&userId=${reader.id}&requestingUserId=${reader.id}&userId2=${friends[0].id}`;
      const before = count();
      const { data } = await reader.get(`${path}?${query}`);
      return { queries: count() - before, items: (data?.items ?? data?.stories ?? data)?.length ?? 0 };
    }

    const filled = [];
    for (const route of routes.filter(({ method, reply }) => method === 'GET' && reply.query?.page)) {
      await ask(route, 100);
      const [small, large] = [await ask(route, 2), await ask(route, 100)];
      // A page with a share on it needs one query for all the originals.
      expect(large.queries - small.queries, route.path).to.be.at.most(1);
      if (large.items >= SOME) filled.push(route.path);
    }
    expect(filled.length, `lists with enough items to tell: ${filled}`).to.be.at.least(20);
    await kith.restart();
  });

  it('reads no large table through, on the hot paths or behind them', async () => {
    const NOISE = 20_000;
    const strangersColumns = {
      posts: ['id', 'author_id'],
      comments: ['id', 'post_id', 'author_id', 'parent_id'],
      reactions: ['item_id', 'member_id'],
      saves: ['post_id', 'member_id'],
      notifications: ['id', 'member_id'],
      friendships: ['member_id', 'friend_id'],
      follows: ['follower_id', 'followed_id'],
      interactions: ['member_id', 'author_id'],
      vault_keys: ['id', 'owner_id'],
    };
    for (const [table, columns] of Object.entries(strangersColumns)) {
      const ids = columns.map((column) => `'${column}', md5('${column}' || n)::uuid`);
      await kith.sql(`insert into ${table} select copy.* from (select t from ${table} t limit 1) model, generate_series(1, ${NOISE}) n,
        jsonb_populate_record(model.t, jsonb_build_object(${ids})) copy`);
    }
    await kith.sql('analyze');

    /** A connection reports its figures when it closes. */
    async function rowsRead() {
      await kith.kith.stop();
      await eventually(async () =>
        expect(
          await kith.sql('select from pg_stat_activity where datname = current_database()'),
        ).to.have.length(1),
      );
      const rows = await kith.sql(
        `select relname, seq_tup_read + (select sum(idx_tup_read) from pg_stat_user_indexes i where i.relid = t.relid) as read
        from pg_stat_user_tables t where relname = any($1)`,
        [Object.keys(strangersColumns)],
      );
      await kith.start();
      return Object.fromEntries(rows.map(({ relname, read }) => [relname, Number(read)]));
    }

    const before = await rowsRead();
    const post = await write(friends[0], `Hello @${reader.username}`);
    await Promise.all([like(reader, post), comment(reader, post), feed(reader), notificationsOf(reader)]);
    for (const path of [
      `Post/${post.id}`,
      `Post/users/${reader.id}/posts`,
      `Comment/post/${post.id}`,
      'notification/unread-count',
    ]) {
      await dataOf(reader.get(`/api/${path}`));
    }
    await dataOf(friends[0].delete(`/api/Post/${post.id}`));
    await kith.settled();
    const after = await rowsRead();

    expect(after.posts).to.be.above(before.posts);
    for (const table of Object.keys(strangersColumns))
      expect(after[table] - before[table], table).to.be.below(NOISE / 10);
  });
});
