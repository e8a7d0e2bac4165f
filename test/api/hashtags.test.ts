import { expect } from 'chai';
import { DAY } from '../../src/platform/clock.ts';
import { befriend, block, idsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { marker, useService } from '../support/service.ts';

describe('hashtags', () => {
  const kith = useService();
  const read = (member, path) => dataOf(member.get(`/api/Hashtags/${path}`));
  let ann;
  let bob;
  let cat;
  before(async () => {
    [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
  });

  it('are one in any case or width, and list their posts with isSaved', async () => {
    const posts = [
      await write(ann, '#Test'),
      await write(ann, '#ｔｅｓｔ'),
      await write(bob, '#TEST #हिन्दी'),
    ];
    await dataOf(cat.post(`/api/Post/${posts[1].id}/save`));
    await kith.settled();
    expect(await read(cat, '%23tEst')).to.include({ tag: 'test', postsCount: 3, authorsCount: 2 });
    expect(await read(cat, 'हिन्दी')).to.include({ tag: 'हिन्दी', postsCount: 1 });

    const { body } = await cat.get('/api/Hashtags/test/posts?limit=2');
    expect(body.data.map(({ id, isSaved }) => [id, isSaved])).to.deep.equal([
      [posts[2].id, false],
      [posts[1].id, true],
    ]);
    expect(body.pagination).to.include({ total: 3, hasNext: true });
    for (const rest of [`cursor=${body.pagination.nextCursor}`, 'limit=2&page=2', 'limit=1&sortOrder=asc'])
      expect(idsOf(await read(cat, `test/posts?${rest}`)), rest).to.deep.equal([posts[0].id]);
  });

  it('are searched by their beginnings: the exact one, then the most used', async () => {
    for (const caption of ['#Café #other', '#cafeteria #caffeine', '#Cafeteria #cafes'])
      await write(ann, caption);
    await kith.settled();
    expect(await read(bob, 'search?q=%23CAFE')).to.deep.equal([
      { tag: 'café', postsCount: 1 },
      { tag: 'cafeteria', postsCount: 2 },
      { tag: 'cafes', postsCount: 1 },
    ]);
  });

  it('follow edits and deletions', async () => {
    const post = await write(ann, '#kept #dropped');
    const address = `/api/Post/${post.id}`;
    const statuses = async () => {
      await kith.settled();
      return Promise.all(
        ['kept', 'dropped', 'added'].map((tag) => statusOf(bob.get(`/api/Hashtags/${tag}`))),
      );
    };
    await dataOf(ann.put(address, { caption: '#kept #added' }));
    expect(await statuses()).to.deep.equal([200, 404, 200]);
    await dataOf(ann.delete(address));
    expect(await statuses()).to.deep.equal([404, 404, 404]);
  });

  it('look unused to whoever may see none of their posts', async () => {
    const tag = marker();
    await write(ann, `#${tag}`, { visibility: 'Friends' });
    await kith.settled();
    const answers = (name) =>
      Promise.all(
        [name, `${name}/posts`, `search?q=${name}`].map(async (path) => {
          const { status, data, body, error } = await bob.get(`/api/Hashtags/${path}`);
          return [status, data, body.pagination, error?.message];
        }),
      );
    expect(await answers(tag)).to.deep.equal(await answers(marker()));
    expect(await read(ann, tag)).to.include({ postsCount: 1 });
  });

  it('trend by growth in the authors of public posts', async () => {
    const [moderator, dan] = await Promise.all([kith.staff('Moderator'), kith.member('dan')]);
    await befriend(ann, bob, cat);
    kith.clock.advance(3 * DAY);
    for (const member of [ann, bob]) await write(member, '#steady #growing');
    kith.clock.advance(1.5 * DAY);
    for (const member of [ann, bob]) await write(member, '#steady');
    for (const member of [ann, bob, cat]) {
      await write(member, '#growing #sudden');
      await write(member, '#private', { visibility: 'Friends' });
      await write(dan, '#spam');
    }
    const reported = await write(dan, '#hidden');
    const report = await dataOf(
      ann.post('/api/Moderation/report', { targetType: 'Post', targetId: reported.id, reason: 'Spam' }),
    );
    await dataOf(moderator.post(`/api/Moderation/reports/${report.id}/action`, { action: 'hide' }));
    await kith.settled();

    const trends = async (member) =>
      (await read(member, 'trending')).map(({ tag, growth }) => `${tag} ${growth}`);
    for (const member of [ann, dan])
      expect(await trends(member)).to.deep.equal(['sudden 3', 'spam 1', 'growing 1']);
    expect(await read(ann, 'search?q=hid')).to.deep.equal([]);
    await block(dan, ann);
    expect(await trends(ann)).to.deep.equal(['sudden 3', 'growing 1']);
    expect(await read(ann, 'trending?period=week&limit=1')).to.have.length(1);
  });
});
