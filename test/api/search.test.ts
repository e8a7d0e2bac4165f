import { expect } from 'chai';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import { completeNames, stream } from '../../src/domain/accounts/member.ts';
import * as Post from '../../src/domain/posts/post.ts';
import { sql } from '../../src/platform/postgres/database.ts';
import { holdCheckpoint } from '../../src/projections/engine/checkpoints.ts';
import { excludingRebuilds } from '../../src/projections/engine/exclusion.ts';
import { erase } from '../../src/vault/erasure.ts';
import { befriend, block, idsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { marker, useService } from '../support/service.ts';

const ask = (member, kind, q, more = '') =>
  member.get(`/api/Search/${kind}?q=${encodeURIComponent(q)}&${more}`);
const found = async (...asked) => idsOf(await dataOf(ask(...asked)));
const edit = (member, post, changes) => dataOf(member.put(`/api/Post/${post.id}`, changes));
const remove = (member, post) => dataOf(member.delete(`/api/Post/${post.id}`));

const publish = (member, fields) =>
  dataOf(member.post('/api/Blog', { title: 'Title', content: 'Text', status: 'Published', ...fields }));

async function everyAnswer(member, q) {
  const kinds = ['', 'posts', 'blogs', 'users', 'hashtags', 'autocomplete'];
  return Promise.all(kinds.map(async (kind) => (await ask(member, kind, q)).body));
}

describe('search', () => {
  const kith = useService();
  let ann;
  let bob;
  before(async () => {
    [ann, bob] = await kith.members('ann', 'bob');
  });

  it('finds words in any case, accent, width and script', async () => {
    const cases = [
      ['Crème brûlée tonight', ['CREME', 'brulee crème', 'ｂｒｕｌｅｅ']],
      ['今日は東京で寿司を食べた', ['寿司', '東京で', '寿']],
      ['ฉันชอบภาษาไทยมาก', ['ภาษาไทย']],
      ['서울에서 만나요', ['서울']],
      ['मुझे हिन्दी पसंद है 🎉', ['हिन्दी', '🎉']],
    ];
    const posts = await Promise.all(cases.map(([caption]) => write(ann, caption)));
    await kith.settled();
    for (const [at, [, queries]] of cases.entries())
      for (const q of queries) expect(await found(bob, 'posts', q), q).to.deep.equal([posts[at].id]);
    for (const q of ['京都', 'creme sushi']) expect(await found(bob, 'posts', q), q).to.deep.equal([]);
  });

  it('reads no punctuation as an operator', async () => {
    const post = await write(ann, "Rock & roll isn't 100% dead");
    await kith.settled();
    for (const q of ['rock & roll', "isn't", '100%', '!rock', '(rock:*', '"roll', 'dead\\'])
      expect(await found(bob, 'posts', q), q).to.deep.equal([post.id]);
    const nothing = await everyAnswer(bob, marker());
    for (const q of [
      '%',
      '_',
      "'",
      '\\',
      '#',
      '@',
      "#'\\:*",
      'rock | jazz',
      'ﷺ'.repeat(200),
      '𠮷'.repeat(200),
    ])
      expect(await everyAnswer(bob, q), q).to.deep.equal(nothing);
  });

  it('refuses a query that is missing, blank or too long, and a caller without a token', async () => {
    for (const q of ['', '  ', 'a'.repeat(201), '\0'])
      expect((await ask(bob, 'posts', q)).error.details).to.have.keys('q');
    expect(await statusOf(ask(kith.anonymous, 'posts', 'rock'))).to.equal(401);
  });

  it('ranks by relevance, then by friendship and time, and pages', async () => {
    const [reader, friend] = await kith.members('reader', 'friend');
    await befriend(reader, friend);
    const word = marker();
    const ofFriend = await write(friend, `${word} here`);
    const older = await write(ann, `${word} here`);
    const newer = await write(ann, `${word} there`);
    const passing = await write(
      ann,
      `A long story that only mentions ${word} once among its many other words`,
    );
    await kith.settled();
    expect(await found(reader, 'posts', word)).to.deep.equal(idsOf([ofFriend, newer, older, passing]));
    const { body } = await ask(reader, 'posts', word, 'limit=3&page=2');
    expect(idsOf(body.data)).to.deep.equal([passing.id]);
    expect(body.pagination).to.include({ total: 4, hasNext: false });
    expect(await found(reader, 'posts', word, 'page=2147483647')).to.deep.equal([]);
  });

  it('shows no trace of what the viewer may not see', async () => {
    const [author, blocker, friend] = await kith.members('author', 'blocker', 'friend');
    await Promise.all([befriend(author, friend), block(blocker, bob)]);
    const word = marker();
    await write(author, `${word} #${word}`, { visibility: 'OnlyMe' });
    await write(author, `${word} #${word}`, { visibility: 'Friends' });
    await write(blocker, `${word} #${word}`);
    await kith.settled();
    expect(await everyAnswer(bob, word)).to.deep.equal(await everyAnswer(bob, marker()));
    expect(await found(bob, 'users', blocker.username)).to.not.include(blocker.id);
    const all = await dataOf(ask(friend, '', word));
    expect(all.posts).to.have.length(2);
    expect(all.hashtags).to.deep.equal([{ tag: word, postsCount: 2 }]);
  });

  it('hides deleted, edited and moderated text at once, while the index is behind', async () => {
    const [word, next] = [marker(), marker()];
    const secret = await write(ann, `#${word}`, { visibility: 'OnlyMe' });
    const [doomed, withdrawn, reported] = await Promise.all([1, 2, 3].map(() => write(ann, `#${word}`)));
    const moderator = await kith.staff('Moderator');
    const report = { targetType: 'Post', targetId: reported.id, reason: 'Spam' };
    const filed = await dataOf(bob.post('/api/Moderation/report', report));
    await kith.settled();
    await kith.services.db.transaction(async (tx) => {
      await holdCheckpoint(tx, 'search');
      await edit(ann, secret, { caption: next, visibility: 'Public' });
      await remove(ann, doomed);
      await edit(ann, withdrawn, { visibility: 'OnlyMe' });
      await dataOf(moderator.post(`/api/Moderation/reports/${filed.id}/action`, { action: 'hide' }));
      expect(await everyAnswer(bob, word)).to.deep.equal(await everyAnswer(bob, marker()));
    });
    await kith.settled();
    expect(await found(bob, 'posts', next)).to.deep.equal([secret.id]);
  });

  it('finds published blogs, by their titles first', async () => {
    const word = marker();
    const titled = await publish(ann, { title: word });
    const mentioning = await publish(ann, { content: `About **${word}**` });
    await publish(ann, { title: word, status: 'Draft' });
    await kith.settled();
    expect(await found(bob, 'blogs', word)).to.deep.equal(idsOf([titled, mentioning]));
    await dataOf(ann.delete(`/api/Blog/${titled.id}`));
    expect(idsOf((await dataOf(ask(bob, '', word))).blogs)).to.deep.equal([mentioning.id]);
    expect((await ask(bob, 'blogs', word)).body.pagination.total).to.equal(1);
  });

  it('finds every word of a long text, wherever it is cut into passages', async () => {
    const words = Array.from({ length: 400 }, marker);
    await publish(ann, { content: words.join(' ') });
    await kith.settled();
    const [{ count }] = await kith.sql('select max(length(words))::int as count from search_blogs');
    expect(count).to.be.within(words.length, words.length + 5);
    for (const word of [words[0], words[105], words[399]])
      expect(await found(bob, 'blogs', word)).to.have.length(1);
  });

  it('finds members by whole, begun and mistyped names, friends first', async () => {
    const named = (fullName) => kith.member('m', { fullName });
    const [friend, whole, begun, near, irish, japanese] = await Promise.all(
      ['Zoltána Kis', 'Zoltán Nagy', 'Zoltanne Roy', 'Soltan Aziz', "Siobhán O'Brien", '山田太郎'].map(named),
    );
    await befriend(bob, friend);
    await kith.settled();
    const people = await dataOf(ask(bob, 'users', 'zoltan'));
    expect(idsOf(people)).to.deep.equal(idsOf([friend, whole, begun, near]));
    expect(people.map(({ isFriend }) => isFriend)).to.deep.equal([true, false, false, false]);
    for (const [q, member] of [
      ['nagy zotlan', whole],
      ['siobhan obrien', irish],
      ["o'bri", irish],
      ['山田', japanese],
      [`@${near.username.toUpperCase()}`, near],
    ])
      expect(await found(bob, 'users', q), q).to.deep.equal([member.id]);
  });

  it('follows a change of name', async () => {
    const [before, after] = [marker(), marker()];
    const member = await kith.member('renamed', { fullName: before });
    await execute(newCommand(kith.services, member.id), stream(member.id), () => [
      { type: 'ProfileChanged', data: { memberId: member.id, changes: completeNames({ fullName: after }) } },
    ]);
    await kith.settled();
    expect(await found(bob, 'users', before)).to.deep.equal([]);
    expect(await found(bob, 'users', `${after} ${member.username}`)).to.deep.equal([member.id]);
  });

  it('completes names and tags', async () => {
    const member = await kith.member('m', { fullName: 'Quentin Blake' });
    await write(ann, '#Québec');
    await kith.settled();
    const complete = async (q) => {
      const { users, hashtags } = await dataOf(ask(bob, 'autocomplete', q));
      return [...idsOf(users), ...hashtags.map(({ tag }) => tag)];
    };
    expect(await complete('que')).to.deep.equal([member.id, 'québec']);
    expect(await complete('@que')).to.deep.equal([member.id]);
    expect(await complete('#que')).to.deep.equal(['québec']);
  });

  it('keeps nothing of a closed account', async () => {
    const word = marker();
    const leaver = await kith.member('m', { fullName: word });
    const post = await write(leaver, `#${word}`);
    await publish(leaver, { title: word });
    const traces = async () => {
      await kith.settled();
      const tables = ['search_posts', 'search_blogs', 'search_members', 'post_tags'];
      const counts = tables.map((name) => `(select count(*)::int from ${name} t where t::text like $1)`);
      return (await kith.sql(`select array[${counts}] as counts`, [`%${word}%`]))[0].counts;
    };
    expect(await traces()).to.deep.equal([1, 1, 1, 1]);
    await execute(newCommand(kith.services, undefined), stream(leaver.id), () => [
      { type: 'MemberDataPurged', data: { memberId: leaver.id } },
    ]);
    expect(await traces()).to.deep.equal([0, 0, 0, 0]);
    // The core drops a leaver's posts by events of their own.
    await execute(newCommand(kith.services, undefined), Post.stream(post.id), Post.discard);
    await erase(kith.services.vault, [leaver.id]);
  });

  it('is reported on and rebuilt by admins alone', async () => {
    const admin = await kith.staff();
    const post = await write(ann, marker());
    await kith.settled();
    const address = '/api/admin/elasticsearch';
    expect(await statusOf(bob.get(address))).to.equal(403);
    expect(await statusOf(bob.post(`${address}/reindex`))).to.equal(403);
    const { state, size } = await dataOf(admin.get(address));
    expect(state).to.equal('current');

    await kith.services.db.query(sql`delete from search_posts where id = ${post.id}`);
    expect((await dataOf(admin.get(address))).size.posts).to.equal(size.posts - 1);
    await excludingRebuilds(kith.services.db, {}, async () =>
      expect(await statusOf(admin.post(`${address}/reindex`))).to.equal(409),
    );
    await eventually(() => dataOf(admin.post(`${address}/reindex`)));
    await eventually(() => expect(kith.logs.map(({ msg }) => msg)).to.include('rebuilt the search index'));
    expect(await found(bob, 'posts', post.caption)).to.deep.equal([post.id]);
  });
});

describe('search among thousands of posts', () => {
  const kith = useService({}, { damagesReadModels: true });

  it('passes over hidden matches on every segment, and stops counting at 1,000', async () => {
    const [author, reader] = await kith.members('author', 'reader');
    const copy = (post, from, to) =>
      kith.sql(
        `with copies as (select gen_random_uuid() as id, n from generate_series($2::int, $3::int) n),
          posted as (insert into posts select copy.* from copies c, posts p,
            jsonb_populate_record(p, jsonb_build_object('id', c.id)) copy where p.id = $1),
          counted as (update search_serials set serial = $3)
        insert into search_posts select (jsonb_populate_record(s, jsonb_build_object('id', c.id, 'serial', n,
          'words', replace(words::text, '''0 ', '''' || n / 4096 || ' ')))).*
        from copies c, search_posts s where s.id = $1`,
        [post.id, from, to],
      );
    const open = await write(author, 'common');
    const secret = await write(author, 'common', { visibility: 'OnlyMe' });
    await kith.settled();
    await copy(secret, 3000, 4500);
    expect(await found(reader, 'posts', 'common')).to.deep.equal([open.id]);

    await copy(open, 7700, 8800);
    const newest = await write(author, 'common');
    await kith.settled();
    const { body } = await ask(reader, 'posts', 'common');
    expect(body.data[0].id).to.equal(newest.id);
    expect(body.pagination.total).to.equal(1000);
  });
});
