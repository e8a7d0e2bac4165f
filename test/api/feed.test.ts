import { expect } from 'chai';
import { newCommand } from '../../src/commands/engine/command.ts';
import { createPost } from '../../src/commands/posts/posts.ts';
import { HOUR, MINUTE } from '../../src/platform/clock.ts';
import { END_OF_TIME, findCandidates } from '../../src/projections/feed/candidate-queries.ts';
import { newestFirst } from '../../src/projections/feed/candidates.ts';
import { befriend, block, comment, feed, follow, idsOf, like, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { groupOf } from '../support/groups.ts';
import { useService } from '../support/service.ts';

const ask = (reader, query) => reader.get(`/api/Post/feed/home?userId=${reader.id}&${query}`);
const feedIds = async (reader, query) => idsOf(await feed(reader, query));

const NEXT_PAGE = {
  offset: (seen) => `offset=${seen.length}`,
  cursor: (_seen, { nextCursor }) => `cursor=${nextCursor}`,
};

/** The ids on all pages. `between` runs before each page but the first. */
async function walk(reader, query, by, between = async () => {}) {
  const seen = [];
  for (let place = ''; ; ) {
    const { data, pagination } = (await ask(reader, `${query}&${place}`)).body;
    seen.push(...idsOf(data));
    if (!pagination.hasNext) return seen;
    expect(data, 'a page with more to follow').to.have.length(pagination.limit);
    place = NEXT_PAGE[by](seen, pagination);
    await between(seen);
  }
}

describe('the home feed', () => {
  const kith = useService();

  async function circle(...names) {
    const [reader, ...friends] = await kith.members('reader', ...names);
    await befriend(reader, ...friends);
    return [reader, ...friends];
  }

  function writeMany(author, count, visibility = 'Public') {
    const input = { caption: 'One of many', visibility, taggedUserIds: [] };
    return Promise.all(
      Array.from({ length: count }, () => createPost(newCommand(kith.services, author.id), input)),
    );
  }

  it("holds one's own posts, friends' posts and the public posts of those followed", async () => {
    const [reader, friend] = await circle('friend');
    const [followed, stranger] = await kith.members('followed', 'stranger');
    await Promise.all([follow(reader, followed), follow(reader, friend)]);
    const shown = await Promise.all([
      write(reader, 'a', { visibility: 'OnlyMe' }),
      write(friend, 'b', { visibility: 'Friends' }),
      write(followed),
    ]);
    await Promise.all([
      write(friend, 'c', { visibility: 'OnlyMe' }),
      write(followed, 'd', { visibility: 'Friends' }),
      write(stranger),
    ]);

    const { data, pagination } = (await ask(reader, '')).body;
    expect(idsOf(data)).to.have.members(idsOf(shown));
    expect(data[0]).not.to.have.any.keys('recommendationScore', 'scoreDetails');
    expect(pagination).to.deep.equal({
      page: 1,
      limit: 20,
      total: 3,
      totalPages: 1,
      hasNext: false,
      hasPrevious: false,
      nextCursor: null,
    });
  });

  it('refuses what it cannot answer', async () => {
    const [reader, other] = await kith.members('reader', 'other');
    expect(await statusOf(reader.get('/api/Post/feed/home'))).to.equal(400);
    expect(await statusOf(reader.get(`/api/Post/feed/home?userId=${other.id}`))).to.equal(403);
    const cursors = ['1', '1,-1,1,1', '1,1,999999999999999,1', '999999999999999,1,0,0'].map(
      (numbers) => `cursor=${Buffer.from(numbers).toString('base64url')}`,
    );
    for (const query of ['offset=-1', 'limit=0', 'sort=best', 'cursor=nonsense', ...cursors])
      expect(await statusOf(ask(reader, query)), query).to.equal(400);
    await write(reader);
    expect(await feed(reader, 'page=2147483647&limit=100')).to.deep.equal([]);
  });

  describe('ranks by', () => {
    async function expectAhead(reader, winner, loser, signal) {
      const posts = await feed(reader, 'includeScoreDetails=true');
      const [first, second] = posts.filter(({ id }) => id === winner.id || id === loser.id);
      expect(first.id).to.equal(winner.id);
      expect(first.scoreDetails[signal]).to.be.above(second.scoreDetails[signal]);
      const { recencyScore, relationshipScore, interactionScore, popularityScore } = first.scoreDetails;
      const sum =
        0.4 * recencyScore + 0.25 * relationshipScore + 0.2 * interactionScore + 0.15 * popularityScore;
      expect(first.recommendationScore).to.be.closeTo(sum, 1e-9);
    }

    it('popularity, until recency outweighs it', async () => {
      const [reader, author, fan] = await circle('author', 'fan');
      const [liked, plain] = [await write(author), await write(author)];
      expect(await feedIds(reader)).to.deep.equal([plain.id, liked.id]);
      await like(fan, liked);
      await expectAhead(reader, liked, plain, 'popularityScore');
      expect(await feedIds(reader, 'sort=recent')).to.deep.equal([plain.id, liked.id]);
      kith.clock.advance(12 * HOUR);
      await expectAhead(reader, await write(author), liked, 'recencyScore');
    });

    it('relationship', async () => {
      const [reader, friend] = await circle('friend');
      const followed = await kith.member('followed');
      await follow(reader, followed);
      await expectAhead(reader, await write(friend), await write(followed), 'relationshipScore');
    });

    it('interaction', async () => {
      const [reader, close, distant] = await circle('close', 'distant');
      await comment(reader, await write(close));
      await expectAhead(reader, await write(close), await write(distant), 'interactionScore');
    });
  });

  for (const by of ['offset', 'cursor']) {
    describe(`paged by ${by}`, () => {
      it('neither repeats nor skips while posts and likes arrive', async () => {
        const [reader, author, fan] = await circle('author', 'fan');
        await writeMany(author, 9);
        const order = await feedIds(reader);
        const stir = (seen) =>
          Promise.all([write(author), like(fan, { id: order[seen.length] }), like(fan, { id: order[8] })]);
        expect(await walk(reader, 'limit=3', by, stir)).to.deep.equal(order);
      });

      it('skips nothing when posts are deleted behind and ahead, past the ranked 200 too', async () => {
        const [reader, author] = await circle('author');
        await writeMany(author, 290);
        const order = await walk(reader, 'limit=100', by);
        const missed = [];
        const seen = await walk(reader, 'limit=45', by, async (seen) => {
          missed.push(order[order.indexOf(seen.at(-1)) + 2]);
          await Promise.all(
            [seen.at(-2), missed.at(-1)].map((id) => dataOf(author.delete(`/api/Post/${id}`))),
          );
        });
        expect(seen).to.deep.equal(order.filter((id) => !missed.includes(id)));
      });

      it('drops a blocked author from an order that was fixed before', async () => {
        const [reader, kept, blocked] = await circle('kept', 'blocked');
        const older = await writeMany(kept, 3);
        kith.clock.advance(MINUTE);
        await writeMany(blocked, 6);
        const seen = await walk(reader, 'limit=2', by, () => block(reader, blocked));
        expect(seen.slice(2)).to.have.members(older);
      });
    });
  }

  it('goes on past 1,000 posts and back through years, in time order after the first 200', async () => {
    const [reader, one, other] = await circle('one', 'other');
    const batches = [];
    for (const days of [800, 200, 30, 6, 2, 0.5, 0]) {
      batches.unshift((await Promise.all([writeMany(one, 80), writeMany(other, 70)])).flat());
      kith.clock.advance(days * 24 * HOUR);
    }
    await like(one, { id: batches[1][0] });
    const recent = await walk(reader, 'limit=100&sort=recent', 'cursor');
    expect(recent).to.have.length(1050);
    for (const [index, batch] of batches.entries())
      expect(recent.slice(index * 150, (index + 1) * 150)).to.have.members(batch);

    for (const by of ['offset', 'cursor']) {
      const ranked = await walk(reader, 'limit=90', by);
      expect(ranked.slice(0, 200)).to.have.members(recent.slice(0, 200));
      expect(ranked.slice(200)).to.deep.equal(recent.slice(200));
    }
    const { data, pagination } = (await ask(await kith.logIn(reader), 'offset=1020')).body;
    expect(idsOf(data)).to.deep.equal(recent.slice(1020, 1040));
    expect(pagination).to.include({ page: 52, total: 1041, hasNext: true, hasPrevious: true });
  });

  it('finds the few visible posts behind many hidden ones', async () => {
    const [reader, author] = await circle('author');
    const visible = await writeMany(author, 5);
    await writeMany(author, 210, 'OnlyMe');
    const { data, pagination } = (await ask(reader, 'limit=5')).body;
    expect(idsOf(data)).to.have.members(visible);
    expect(pagination).to.include({ total: 5, hasNext: false });
  });

  for (const sort of ['ranked', 'recent']) {
    it(`keeps the place of a ${sort} cursor when its order has been forgotten`, async () => {
      const [reader, author] = await circle('author');
      await writeMany(author, 6);
      const order = await feedIds(reader, `sort=${sort}`);
      const seen = await walk(reader, `sort=${sort}&limit=2`, 'cursor', async (seen) => {
        kith.clock.advance(31 * MINUTE);
        if (seen.length === 4) await kith.restart();
        if (seen.length < 6) await write(author);
      });
      expect(seen).to.deep.equal(order);
    });
  }

  it('sinks what the reader has seen', async () => {
    const [reader, author] = await circle('author');
    await writeMany(author, 6);
    const first = await feedIds(reader, 'limit=3');
    await Promise.all(first.map((id) => dataOf(reader.post(`/api/Post/${id}/views`))));
    expect((await feedIds(reader)).slice(3)).to.have.members(first);
  });

  it('gathers the newest posts however unevenly its sources and groups write', async () => {
    const [reader, ...authors] = await circle('a', 'b', 'c', 'd', 'e', 'f');
    for (const [index, count] of [40, 3, 1, 25, 2, 60, 9].entries())
      await writeMany(authors[index % 5], count);
    const [owner, member] = await kith.members('owner', 'member');
    const own = await groupOf(owner, [reader, member], { postsNeedApproval: true });
    const foreign = await groupOf(authors[0], [], { privacy: 'Public' });
    const inOwn = await write(owner, 'Approved', { groupId: own.id });
    await write(member, 'Waiting', { groupId: own.id });
    await write(authors[0], 'Elsewhere', { groupId: foreign.id });
    await write(owner, 'In no group');
    await writeMany(authors[0], 2, 'OnlyMe');
    const newest = await kith.sql(
      `select id from posts where (author_id = any($1) and visibility = 'Public') or id = $2
       order by created_at desc, ordinal desc`,
      [idsOf(authors), inOwn.id],
    );
    const cuts = [
      [0, 1],
      [0, 12],
      [5, 70],
      [0, 140],
      [130, 20],
    ];
    // The site's size decides between a scan and a merge.
    for (const [members, offset, limit] of [1, 1e9].flatMap((size) => cuts.map((cut) => [size, ...cut]))) {
      await kith.sql("update pg_class set reltuples = $1 where oid = 'members'::regclass", [members]);
      const found = await findCandidates(
        newCommand(kith.services, reader.id).view,
        END_OF_TIME,
        offset,
        limit,
      );
      expect(idsOf(newestFirst(found))).to.deep.equal(idsOf(newest.slice(offset, offset + limit)));
      expect(found.hasOlder).to.equal(offset + limit < newest.length);
    }
  });
});
