import { expect } from 'chai';
import sinon from 'sinon';
import { newCommand } from '../../src/commands/engine/command.ts';
import { createPost } from '../../src/commands/posts/posts.ts';
import { END_OF_TIME, findCandidates } from '../../src/projections/feed/candidate-queries.ts';
import { befriend, block, comment, follow, like, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { withSecondNode } from '../support/second-node.ts';
import { useService } from '../support/service.ts';

/** Two pages that hold all that is ranked, with each score's parts but the one that moves with the clock. */
async function rankedPart(reader) {
  const pages = [];
  for (const offset of [0, 100]) {
    const query = `userId=${reader.id}&limit=100&offset=${offset}&includeScoreDetails=true&sort=recent`;
    const { data, pagination } = (await reader.get(`/api/Post/feed/home?${query}`)).body;
    const posts = data.map(({ id, scoreDetails: { recencyScore, ...parts } }) => ({ id, ...parts }));
    pages.push({ posts, total: pagination.total });
  }
  return pages;
}

describe('a home feed that is asked for again', () => {
  const kith = useService({}, { redis: true });
  afterEach(() => sinon.restore());

  const writeMany = (authors) =>
    Promise.all(
      authors.map(({ id }) =>
        createPost(newCommand(kith.services, id), { caption: 'x', visibility: 'Public', taggedUserIds: [] }),
      ),
    );

  /** Makes each change, and holds the reader's feed against that of a session that has read nothing yet. */
  async function expectCurrent(reader, changes, { isGathered }) {
    const queries = sinon.spy(kith.services.db, 'query');
    let before = await rankedPart(reader);
    for (const [name, change] of Object.entries(changes)) {
      await change();
      queries.resetHistory();
      const after = await rankedPart(reader);
      const gatherings = queries.args.filter(([{ text }]) => text.includes('with sources'));
      expect(gatherings, name).to.have.length(isGathered ? 1 : 0);
      expect(after, name).to.deep.equal(await rankedPart(await kith.logIn(reader)));
      expect(after, name).not.to.deep.equal(before);
      before = after;
    }
  }

  for (const size of [2, 198, 998]) {
    it(`takes in new posts and responses without gathering its ${size} posts again`, async () => {
      const [reader, friend, idol] = await kith.members('reader', 'friend', 'idol');
      await Promise.all([befriend(reader, friend), follow(reader, idol)]);
      await writeMany(Array(size - 1).fill(friend));
      const post = await write(idol);
      const changes = {
        'a post': () => write(friend, 'x', { visibility: 'Friends' }),
        'posts, one of them not for followers': () =>
          Promise.all([write(idol), write(idol), write(idol, 'x', { visibility: 'Friends' })]),
        'an own post': () => write(reader),
        'a like': () => like(friend, post),
        'an own comment': () => comment(reader, post),
      };
      await expectCurrent(reader, changes, { isGathered: false });
    });
  }

  it('is gathered again after any change to what the reader may see', async () => {
    const [reader, friend, idol, stranger] = await kith.members('reader', 'friend', 'idol', 'stranger');
    const admin = await kith.staff();
    const [edited, deleted, original] = [await write(friend), await write(friend), await write(stranger)];
    await Promise.all([write(friend), write(idol)]);
    const changes = {
      'a friendship': () => befriend(friend, reader),
      'a follow': () => follow(reader, idol),
      'a share': () => dataOf(friend.post(`/api/Post/${original.id}/share`)),
      'the original going private': () =>
        dataOf(stranger.put(`/api/Post/${original.id}`, { visibility: 'OnlyMe' })),
      'an edit': () => dataOf(friend.put(`/api/Post/${edited.id}`, { visibility: 'OnlyMe' })),
      'a deletion': () => dataOf(friend.delete(`/api/Post/${deleted.id}`)),
      'a suspension': () => dataOf(admin.post(`/api/Moderation/users/${idol.id}/suspend`)),
      'a block': () => block(friend, reader),
    };
    await expectCurrent(reader, changes, { isGathered: true });
  });

  it('is gathered again by a node that has not heard all that happened since', async () => {
    const [reader, friend] = await kith.members('reader', 'friend');
    await befriend(reader, friend);
    await rankedPart(reader);
    const { id } = await write(friend);
    const [{ posts }] = await withSecondNode(kith, (via) => rankedPart(via(reader)));
    expect(posts.map((post) => post.id)).to.deep.equal([id]);
  });

  it('holds the newest posts of more sources than it counts posts', async () => {
    const reader = await kith.member('reader');
    const [busy, quiet] = await kith.members('busy', 'quiet');
    await befriend(reader, busy, quiet);
    await write(quiet);
    // Read models alone are enough here, and far quicker to fill than a thousand members are to sign up.
    const crowd = `(select md5(n::text)::uuid as id, n from generate_series(1, 1100) n) crowd`;
    await kith.sql(`insert into follows select $1, id, now(), 0 from ${crowd}`, [reader.id]);
    await kith.sql(
      `insert into posts select copy.* from (select p from posts p where author_id = $1) model, ${crowd},
        jsonb_populate_record(model.p, jsonb_build_object('id', id, 'author_id', id, 'ordinal', n)) copy`,
      [quiet.id],
    );
    const newest = await writeMany([busy, busy, busy]);
    try {
      const { list, total } = await findCandidates(
        newCommand(kith.services, reader.id).view,
        END_OF_TIME,
        0,
        1000,
      );
      const expected = await kith.sql(
        `select id from posts where id = author_id or author_id in ($1, $2) order by created_at desc, ordinal desc limit 1000`,
        [busy.id, quiet.id],
      );
      expect(
        JSON.parse(list)
          .slice(0, 3)
          .map(([id]) => id),
      ).to.have.members(newest);
      expect(JSON.parse(list).map(([id]) => id)).to.have.members(expected.map(({ id }) => id));
      expect(total).to.equal(1000);
    } finally {
      await kith.sql('delete from posts where id = author_id; delete from follows where ordinal = 0');
    }
  });
});
