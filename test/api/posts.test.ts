import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import {
  befriend,
  block,
  comment,
  feed,
  follow,
  idsOf,
  like,
  notificationsOf,
  write,
} from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { marker, useService } from '../support/service.ts';

const at = (post, rest = '') => `/api/Post/${post.id}${rest}`;
const share = (member, post, body) => dataOf(member.post(at(post, '/share'), body));
const saved = (member) => dataOf(member.get('/api/Post/saved'));
const readStatuses = (post, readers) => Promise.all(readers.map((reader) => statusOf(reader.get(at(post)))));

describe('posts', () => {
  const kith = useService({}, { welcomesStrangers: true });

  it('are written as JSON or as a form, with hashtags, mentions and tags', async () => {
    const [author, named, tagged] = await kith.members('author', 'named', 'tagged');
    const caption = ` <b>'Hi'</b> @${named.username.toUpperCase()} @nobody #हिन्दी #Test #ｔｅｓｔ https://example.com/#part `;
    const form = new FormData();
    for (const field of Object.entries({ caption, visibility: 'private', taggedUserIds: tagged.id }))
      form.set(...field);

    for (const body of [form, { caption, visibility: 'OnlyMe', taggedUserIds: [tagged.id, tagged.id] }]) {
      const { status, data } = await author.post(`/api/Post/users/${author.id}`, body);
      expect(status).to.equal(201);
      expect(data).to.deep.include({
        caption,
        visibility: 'OnlyMe',
        hashtags: ['हिन्दी', 'Test'],
        media: [],
        commentsCount: 0,
        userReaction: null,
        isSaved: false,
        sharedPost: null,
        editedAt: null,
        moderationStatus: 'Approved',
      });
      expect(idsOf([data.author, ...data.mentions, ...data.taggedUsers])).to.deep.equal(
        idsOf([author, named, tagged]),
      );
      expect(await dataOf(author.get(at(data)))).to.deep.equal(data);
    }
  });

  it('count length as people do, and name the field that is wrong', async () => {
    const [author, other] = await kith.members('author', 'other');
    const longest = '👨‍👩‍👧‍👦'.repeat(5000);
    expect(await write(author, longest)).to.include({ caption: longest, visibility: 'Public' });
    for (const wrong of [
      { caption: `${longest}a` },
      { caption: ' ' },
      { caption: 'a\u0000b' },
      { visibility: 'Some' },
      { taggedUserIds: [randomUUID()] },
    ]) {
      const { error } = await author.post(`/api/Post/users/${author.id}`, { caption: 'Hi', ...wrong });
      expect(error.details).to.have.keys(Object.keys(wrong));
    }
    expect(await statusOf(author.post(`/api/Post/users/${other.id}`, { caption: 'Hi' }))).to.equal(403);
  });

  it('are made once by two parallel requests with one key', async () => {
    const author = await kith.member('author');
    const send = () =>
      dataOf(author.post(`/api/Post/users/${author.id}`, { caption: 'Hi' }, { 'idempotency-key': 'one' }));
    const [one, other] = await Promise.all([send(), send()]);
    expect(other.id).to.equal(one.id);
    expect(idsOf(await feed(author))).to.deep.equal([one.id]);
  });

  it('reach the audience that their author chose last', async () => {
    const [author, friend, fan] = await kith.members('author', 'friend', 'fan');
    await Promise.all([befriend(author, friend), follow(fan, author)]);
    const post = await write(author, 'Hi #one');
    expect(await dataOf(fan.get(at(post)))).not.to.have.property('moderationStatus');
    for (const [visibility, statuses] of [
      ['OnlyMe', [200, 404, 404, 404]],
      ['Friends', [200, 200, 404, 404]],
      ['Public', [200, 200, 200, 200]],
    ]) {
      expect(await dataOf(author.put(at(post), { visibility, caption: null }))).to.include({
        caption: 'Hi #one',
        visibility,
      });
      expect(await readStatuses(post, [author, friend, fan, kith.anonymous])).to.deep.equal(statuses);
    }
  });

  it('are edited and deleted by their author alone', async () => {
    const [author, other] = await kith.members('author', 'other');
    const post = await write(author, '#one');
    expect(await statusOf(other.put(at(post), { caption: 'Mine' }))).to.equal(403);
    expect(await statusOf(other.delete(at(post)))).to.equal(403);
    expect(await dataOf(author.put(at(post), { caption: '#one' }))).to.include({ editedAt: null });
    const edited = await dataOf(author.put(at(post), { caption: '#two' }));
    expect(edited).to.deep.include({ hashtags: ['two'], createdAt: post.createdAt });
    expect(edited.editedAt).to.be.a('string');
    expect([await statusOf(author.delete(at(post))), await statusOf(author.delete(at(post)))]).to.deep.equal([
      204, 404,
    ]);
  });

  it('leave neither text nor keys once deleted', async () => {
    const [author, other] = await kith.members('author', 'other');
    const word = marker();
    const post = await write(author, `#${word}`);
    const aComment = await comment(other, post, word);
    const reply = await comment(author, post, word, { parentCommentId: aComment.id });
    const shared = await share(other, post);
    await dataOf(other.post(at(post, '/save')));
    async function traces() {
      const tables = await kith.sql(
        `select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname not in ('pg_catalog', 'information_schema')`,
      );
      const rows = await kith.sql(
        tables.map(({ name }) => `select from ${name} t where strpos(t::text, $1) > 0`).join(' union all '),
        [word],
      );
      const keys = await kith.sql('select from vault_keys where id = any($1) and wrapped is not null', [
        idsOf([post, aComment, reply]),
      ]);
      return { isInTables: rows.length > 0, keys: keys.length };
    }
    expect(await traces()).to.deep.equal({ isInTables: true, keys: 3 });

    await dataOf(author.delete(at(post)));
    await kith.settled();
    expect(await traces()).to.deep.equal({ isInTables: false, keys: 0 });
    expect(await saved(other)).to.include({ totalCount: 0 });
    expect(await dataOf(other.get(at(shared)))).to.include({ sharedPost: null });
  });

  it('have no side doors when private', async () => {
    const [author, friend] = await kith.members('author', 'friend');
    await befriend(author, friend);
    const post = await write(author, `@${friend.username}`, {
      visibility: 'OnlyMe',
      taggedUserIds: [friend.id],
    });
    const tryAll = (post) =>
      Promise.all(
        [
          ...['', '/statistics', '/reactions'].map((rest) => friend.get(at(post, rest))),
          ...['/share', '/views', '/save', '/reactions'].map((rest) =>
            friend.post(at(post, rest), { type: 'Like', caption: '' }),
          ),
          ...['', '/save', '/reactions'].map((rest) => friend.delete(at(post, rest))),
          friend.put(at(post), { caption: 'Mine' }),
          friend.get(`/api/Comment/post/${post.id}`),
          friend.post('/api/Comment', { postId: post.id, content: 'Hi' }),
        ].map(async (call) => (await call).error),
      );
    const unknown = await tryAll({ id: randomUUID() });
    expect(unknown.map(({ code }) => code)).to.deep.equal(Array(13).fill('NOT_FOUND'));
    expect(await tryAll(post)).to.deep.equal(unknown);

    await kith.settled();
    expect((await friend.get(`/api/Post/users/${author.id}/posts`)).body.pagination.total).to.equal(0);
    expect(await dataOf(friend.get(`/api/Authentication/user/${author.id}`))).to.include({ postsCount: 0 });
    expect(JSON.stringify([await feed(friend), await notificationsOf(friend)])).not.to.include(post.id);
  });

  it("are shared no wider than the original's audience", async () => {
    const [author, sharer, mutual, outsider] = await kith.members('author', 'sharer', 'mutual', 'outsider');
    await Promise.all([befriend(sharer, author, mutual, outsider), befriend(author, mutual)]);
    const post = await write(author, 'Hi', { visibility: 'Friends' });
    const shared = await share(sharer, post, { visibility: 'Public' });
    expect(shared.sharedPost).to.include({ id: post.id, sharesCount: 1 });
    expect(await readStatuses(shared, [mutual, outsider, kith.anonymous])).to.deep.equal([200, 404, 404]);
    expect(await feed(outsider)).to.deep.equal([]);
    expect((await share(mutual, shared)).sharedPost.id).to.equal(post.id);

    await dataOf(author.put(at(post), { visibility: 'OnlyMe' }));
    expect(await readStatuses(shared, [mutual])).to.deep.equal([404]);
    expect(await dataOf(sharer.get(at(shared)))).to.include({ sharedPost: null });
  });

  it('have statistics for their author alone', async () => {
    const [author, one, other] = await kith.members('author', 'one', 'other');
    const post = await write(author);
    expect(await dataOf(author.get(at(post, '/statistics')))).to.include({ engagementRate: 0 });
    await Promise.all([author, one, one, other].map((viewer) => dataOf(viewer.post(at(post, '/views')))));
    await Promise.all([like(one, post, 'Wow'), comment(one, post), share(other, post)]);
    expect(await dataOf(author.get(at(post, `/statistics?requestingUserId=${author.id}`)))).to.nested.include(
      { viewCount: 2, 'reactionCounts.wow': 1, commentCount: 1, shareCount: 1, engagementRate: 1.5 },
    );
    expect(await statusOf(one.get(at(post, '/statistics')))).to.equal(403);
    expect(await statusOf(one.get(at(post, `/statistics?requestingUserId=${author.id}`)))).to.equal(403);
  });

  it('are listed by author, with the hidden ones taken out before the limit', async () => {
    const [author, reader] = await kith.members('author', 'reader');
    const [first, second, third] = [await write(author), await write(author), await write(author)];
    await Promise.all([1, 2, 3].map(() => write(author, 'Hi', { visibility: 'Friends' })));
    await like(reader, first);
    const list = async (query) =>
      (await reader.get(`/api/Post/users/${author.id}/posts?limit=2&${query}`)).body;
    expect((await list('')).pagination).to.include({ total: 3, totalPages: 2, hasNext: true });
    expect(idsOf((await list('')).data)).to.deep.equal([third.id, second.id]);
    expect(idsOf((await list('page=2')).data)).to.deep.equal([first.id]);
    expect(idsOf((await list('sortBy=reactions')).data)).to.deep.equal([first.id, third.id]);
  });

  it("are saved once, and listed if public or one's own", async () => {
    const [author, saver] = await kith.members('author', 'saver');
    await befriend(author, saver);
    const posts = [
      await write(saver, 'a', { visibility: 'OnlyMe' }),
      await write(author, 'b', { visibility: 'Friends' }),
      await write(author),
    ];
    for (const post of posts) expect(await statusOf(saver.post(at(post, '/save')))).to.equal(201);
    expect(await statusOf(saver.post(at(posts[2], '/save')))).to.equal(409);
    expect(await saved(saver)).to.include({ totalCount: 2, pageSize: 10 });
    expect(idsOf((await saved(saver)).items)).to.deep.equal([posts[2].id, posts[0].id]);
    expect((await feed(saver)).map(({ isSaved }) => isSaved)).to.deep.equal([true, true, true]);
    expect(await dataOf(author.get(at(posts[2])))).to.include({ isSaved: false });
    expect(await statusOf(saver.delete(at(posts[0], '/save')))).to.equal(204);
    expect(await saved(saver)).to.include({ totalCount: 1 });
  });

  it('vanish from every route at once when their author blocks the reader', async () => {
    const [author, saver] = await kith.members('author', 'saver');
    const post = await write(author);
    await Promise.all([follow(saver, author), dataOf(saver.post(at(post, '/save')))]);
    await block(author, saver);
    expect(await readStatuses(post, [saver])).to.deep.equal([404]);
    expect(await saved(saver)).to.deep.include({ items: [], totalCount: 0 });
    expect(await feed(saver)).to.deep.equal([]);
    expect((await write(saver, `@${author.username}`)).mentions).to.deep.equal([]);
  });
});
