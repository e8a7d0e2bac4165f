import { expect } from 'chai';
import { HOUR } from '../../src/platform/clock.ts';
import { befriend, comment, feed, idsOf, like, notificationsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

describe('mutes', () => {
  const service = useService();
  const muteUrl = ({ id }) => `/api/Mute/users/${id}`;
  const captionsFor = async (member, query = 'sort=recent&limit=50') =>
    (await feed(member, query)).map(({ caption }) => caption);

  async function circle() {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    await befriend(ann, bob, cat);
    return { ann, bob, cat };
  }

  it("keeps a member's posts, stories and notifications away, before the limit and until the mute ends", async () => {
    const { ann, bob, cat } = await circle();
    const own = await write(ann, 'Own');
    await write(cat, 'Wanted');
    const noisy = await write(bob, 'Noise');
    await dataOf(cat.post(`/api/Post/${noisy.id}/share`, { caption: 'Shared noise' }));
    await dataOf(bob.post(`/api/Story/users/${bob.id}`, { content: 'Noise' }));
    await like(bob, own);
    const fromBob = async () => {
      await service.settled();
      const stories = JSON.stringify(await dataOf(ann.get(`/api/story/feed/${ann.id}`)));
      const told = (await notificationsOf(ann)).filter(
        ({ senderId, type }) => senderId === bob.id && type.startsWith('Post'),
      );
      return [stories.includes(bob.id), told.map(({ type }) => type)];
    };

    const until = new Date(service.clock.now().getTime() + HOUR).toISOString();
    expect([
      await statusOf(ann.post(muteUrl(bob), { until })),
      await statusOf(ann.post(muteUrl(bob), { until })),
    ]).to.deep.equal([201, 200]);
    const isMuted = async (viewer, { id }) =>
      (await dataOf(viewer.get(`/api/Authentication/user/${id}`))).relationship.isMuted;
    expect([await isMuted(ann, bob), await isMuted(bob, ann)]).to.deep.equal([true, false]);
    await comment(bob, own);
    expect(await captionsFor(ann, 'sort=recent&limit=2')).to.deep.equal(['Wanted', 'Own']);
    expect(await fromBob()).to.deep.equal([false, []]);
    expect((await dataOf(ann.get('/api/Mute/users')))[0]).to.include({ id: bob.id, until });
    expect(idsOf(await dataOf(ann.get(`/api/Post/users/${bob.id}/posts`)))).to.deep.equal([noisy.id]);

    service.clock.advance(HOUR + 1000);
    expect(await captionsFor(ann)).to.have.length(4);
    expect(await fromBob()).to.deep.equal([true, ['PostLiked']]);
    expect(await dataOf(ann.get('/api/Mute/users'))).to.deep.equal([]);
    for (const refused of [ann.post(muteUrl(ann)), ann.post(muteUrl(bob), { until })])
      expect(await statusOf(refused)).to.equal(400);
  });

  it('holds on later pages of a feed that was begun before', async () => {
    const { ann, bob, cat } = await circle();
    for (const [author, caption] of [
      [cat, 'Old'],
      [bob, 'Noise'],
      [cat, 'New'],
    ])
      await write(author, caption);
    expect(await captionsFor(ann, 'sort=recent&limit=1')).to.deep.equal(['New']);
    await dataOf(ann.post(muteUrl(bob)));
    expect(await captionsFor(ann, 'sort=recent&limit=1&offset=1')).to.deep.equal(['Old']);
    await dataOf(ann.delete(muteUrl(bob)));
    expect(await captionsFor(ann)).to.have.length(3);
  });

  it('mutes whole words, phrases and hashtags, in any script', async () => {
    const { ann, bob } = await circle();
    const muted = [
      'A CAT!',
      'So #cat',
      'the final  score',
      'Go #İzmir',
      '今日は東京へ',
      'ВЫБОРЫ скоро',
      'यह क्रिकेट है',
      'ｃａｔ',
    ];
    const kept = ['A catalogue', 'Score the final', 'Izmir by sea', '#a1b', '京都の東'];
    for (const caption of [...muted, ...kept]) await write(bob, caption);
    await write(bob, 'Which pet?', { poll: { options: ['A dog', 'A cat'] } });
    await write(ann, 'My cat');
    const words = ['cat', 'Final Score', '#izmir', '#a_b', '東京', 'выборы', 'क्रिकेट'];
    expect(await dataOf(ann.put('/api/Mute/words', { words: [...words, ' CAT '] }))).to.deep.equal({ words });
    expect(await captionsFor(ann)).to.have.members([...kept, 'My cat']);

    await write(bob, `A cat for @${ann.username}`);
    await service.settled();
    expect(await notificationsOf(ann, 'type=PostMentioned')).to.deep.equal([]);
    expect(await statusOf(ann.put('/api/Mute/words', { words: ['...'] }))).to.equal(400);
    await dataOf(ann.put('/api/Mute/words', { words: [] }));
    expect(await captionsFor(ann)).to.include.members(muted);
  });

  it("drops one post from one member's feed", async () => {
    const { ann, bob } = await circle();
    const { id } = await write(bob, 'Dull');
    await dataOf(ann.post(`/api/Post/${id}/hide`));
    expect([await captionsFor(ann), await captionsFor(bob)]).to.deep.equal([[], ['Dull']]);
    await dataOf(ann.get(`/api/Post/${id}`));
    await dataOf(ann.delete(`/api/Post/${id}/hide`));
    expect(await captionsFor(ann)).to.deep.equal(['Dull']);
  });
});
