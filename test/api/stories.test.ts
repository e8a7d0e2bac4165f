import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import sharp from 'sharp';
import { DAY, HOUR, SECOND } from '../../src/platform/clock.ts';
import { befriend, block, follow, notificationsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { formOf, isUpright, mp4, phoneJpeg } from '../support/media.ts';
import { useService } from '../support/service.ts';

const post = (author, body) => author.post(`/api/Story/users/${author.id}`, body);
const tell = (author, fields = {}) =>
  dataOf(post(author, { type: 'text', content: 'Today', backgroundColor: '#112233', ...fields }));
const read = (member, { storyId }) => member.get(`/api/story/${storyId}?requestingUserId=${member.id}`);
const view = (member, { storyId }, viewDurationSeconds) =>
  member.post(`/api/story/${storyId}/views?userId=${member.id}`, { viewDurationSeconds });
const react = (member, { storyId }, reaction) => member.post(`/api/story/${storyId}/reactions`, { reaction });
const viewers = (member, { storyId }) => member.get(`/api/story/${storyId}/viewers`);
const recommended = (member, query = '') =>
  dataOf(member.get(`/api/story/feed/${member.id}/recommended?${query}`));
const listOf = async (owner, name) =>
  (await dataOf(owner.get(`/api/story/users/${owner.id}/${name}?requestingUserId=${owner.id}`))).items;
const idsOf = (stories) => stories.map(({ storyId }) => storyId);

/** Whether each way to a story leads there. They must all agree. */
async function reaches(member, story) {
  const active = await member.get(`/api/story/users/${story.userId}/active`);
  const ways = [
    (await statusOf(read(member, story))) === 200,
    (await statusOf(view(member, story, 1))) === 200,
    idsOf(active.data ?? []).includes(story.storyId),
    (await dataOf(member.post('/api/story/check-active', [story.userId])))[story.userId],
    idsOf((await recommended(member)).stories).includes(story.storyId),
    idsOf(await dataOf(member.get(`/api/story/feed/${member.id}`))).includes(story.storyId),
  ];
  expect(new Set(ways).size, JSON.stringify(ways)).to.equal(1);
  return ways[0];
}

describe('stories', () => {
  const kith = useService({ STORY_MEDIA_KEPT_DAYS: '30' });

  it('posts a text story, for friends unless it says otherwise, for 24 hours', async () => {
    const author = await kith.member();
    const story = await tell(author);
    expect(story).to.include({ status: 'Active', privacy: 'Friends', expiresInHours: 24, mediaFileId: null });
    expect(Date.parse(story.expiresAt) - Date.parse(story.createdAt)).to.equal(DAY);
    const single = await dataOf(read(author, story));
    expect(single).to.include({
      fullName: author.fullName,
      type: 'text',
      content: 'Today',
      backgroundColor: '#112233',
      isExpired: false,
      moderationStatus: 'Approved',
    });
    expect(single.timeUntilExpiration).to.match(/^23:59:\d\d$/);
  });

  it('posts a photo, whose temporary address gives the processed file and never the original', async () => {
    const [author, friend] = await kith.members('author', 'friend');
    await befriend(author, friend);
    const story = await dataOf(
      post(author, formOf(['media', await phoneJpeg()], ['type', 'image'], ['visibility', 'friends'])),
    );
    expect(story.status).to.equal('Processing');

    const { bytes } = await kith.anonymous.get(story.tempUrl);
    expect(await isUpright(bytes)).to.equal(true);
    expect(await sharp(bytes).metadata()).not.to.have.property('exif');
    await kith.settled();
    const { status, mediaUrl } = await dataOf(read(friend, story));
    expect([status, await statusOf(kith.anonymous.get(mediaUrl))]).to.deep.equal(['Active', 200]);
    expect(await notificationsOf(author, 'type=StoryReady')).to.have.length(1);

    expect(await statusOf(author.delete(`/api/story/${story.storyId}?userId=${author.id}`))).to.equal(204);
    expect([await statusOf(read(author, story)), await statusOf(kith.anonymous.get(mediaUrl))]).to.deep.equal(
      [404, 404],
    );
    await kith.settled();
    expect(await kith.sql('select wrapped from vault_keys where id = $1', [story.storyId])).to.deep.equal([
      { wrapped: null },
    ]);
  });

  it('refuses a story that is incomplete or contradicts itself', async () => {
    const author = await kith.member();
    for (const [body, field] of [
      [{ type: 'text', content: ' ' }, 'content'],
      [{ type: 'image' }, 'media'],
      [{ content: 'x', privacy: 'custom' }, 'allowedUserIds'],
      [{ content: 'x', privacy: 'custom', allowedUserIds: [randomUUID()] }, 'allowedUserIds'],
      [{ content: 'x', backgroundColor: 'red' }, 'backgroundColor'],
      [{ content: 'x', privacy: 'public', visibility: 'OnlyMe' }, 'privacy'],
    ]) {
      expect((await post(author, body)).error.details, JSON.stringify(body)).to.have.keys(field);
    }
  });

  for (const [privacy, expected] of Object.entries({
    public: [true, true, true],
    friends: [true, false, false],
    OnlyMe: [false, false, false],
    custom: [false, false, true],
  })) {
    it(`shows a story marked ${privacy} to its audience alone, by every route`, async () => {
      const [author, ...others] = await kith.members('author', 'friend', 'follower', 'named');
      await befriend(author, others[0]);
      await follow(others[1], author);
      if (privacy === 'public') await follow(others[2], author);
      const story = await tell(author, { privacy, allowedUserIds: [others[2].id] });
      expect(await Promise.all(others.map((member) => reaches(member, story)))).to.deep.equal(expected);

      for (const member of others) await block(author, member);
      expect(await Promise.all(others.map((member) => reaches(member, story)))).to.deep.equal([
        false,
        false,
        false,
      ]);
    });
  }

  it('counts a viewer once, with their longest view, and the owner not at all', async () => {
    const [author, keen, hasty] = await kith.members('author', 'keen', 'hasty');
    const story = await tell(author, { privacy: 'Public' });
    for (const seconds of [2, 5, 3]) await dataOf(view(keen, story, seconds));
    await Promise.all([view(hasty, story, 1), view(hasty, story, 1), view(author, story, 9)]);
    for (const reaction of ['LIKE', 'love']) await dataOf(react(keen, story, reaction));

    const { body } = await viewers(author, story);
    expect(body).to.include({ totalViewers: 2, totalReactions: 1, totalReplies: 0 });
    expect(body.data[0]).to.include({
      userId: hasty.id,
      viewDurationSeconds: 1,
      viewQuality: 'Low',
      hasReacted: false,
    });
    expect(body.data[1]).to.include({
      userId: keen.id,
      viewDurationSeconds: 5,
      viewQuality: 'High',
      hasReacted: true,
    });
    expect(await dataOf(read(keen, story))).to.include({
      viewCount: 2,
      hasViewed: true,
      userReaction: 'love',
    });
    await kith.settled();
    expect((await notificationsOf(author)).map(({ type }) => type)).to.deep.equal([
      'StoryReacted',
      'StoryViewed',
      'StoryViewed',
    ]);
  });

  it("judges a view of a video against the video's own length", async () => {
    const [author, viewer] = await kith.members('author', 'viewer');
    const story = await dataOf(post(author, formOf(['media', await mp4()], ['privacy', 'public'])));
    await kith.settled();
    expect((await dataOf(read(viewer, story))).durationSeconds).to.be.below(2);
    await dataOf(view(viewer, story, 1));
    expect((await dataOf(viewers(author, story)))[0].viewQuality).to.equal('High');
  });

  it('keeps viewers, history, archiving and deleting for the owner', async () => {
    const [author, other] = await kith.members('author', 'other');
    const story = await tell(author, { privacy: 'Public' });
    const attempts = [
      viewers(other, story),
      other.post(`/api/story/${story.storyId}/archive`),
      other.delete(`/api/story/${story.storyId}`),
      other.delete(`/api/story/${story.storyId}?userId=${author.id}`),
      other.get(`/api/story/users/${author.id}/history?requestingUserId=${other.id}`),
      other.get(`/api/story/users/${author.id}/archived`),
      other.get(`/api/story/feed/${author.id}/recommended`),
    ];
    expect(await Promise.all(attempts.map(statusOf))).to.deep.equal(Array(7).fill(403));
    expect(await statusOf(author.get(`/api/story/users/${author.id}/history`))).to.equal(400);

    expect(await dataOf(author.post(`/api/story/${story.storyId}/archive`))).to.include({
      status: 'Archived',
    });
    expect(await statusOf(author.post(`/api/story/${story.storyId}/archive`))).to.equal(409);
    expect(await reaches(other, story)).to.equal(false);
    expect(idsOf(await listOf(author, 'archived'))).to.deep.equal([story.storyId]);
  });

  it('checks a thousand members at once, and no more', async () => {
    const [author, other] = await kith.members('author', 'other');
    await tell(author, { privacy: 'Public' });
    const ids = [author.id, ...Array.from({ length: 999 }, () => randomUUID())];
    const answer = await dataOf(other.post('/api/story/check-active', ids));
    expect([Object.keys(answer), ids.filter((id) => answer[id])]).to.deep.equal([ids, [author.id]]);
    expect(await statusOf(other.post('/api/story/check-active', [...ids, other.id]))).to.equal(400);
  });

  it('ranks by relationship and by attention given, and keeps the order while paging', async () => {
    const [reader, close, distant, followed] = await kith.members('reader', 'close', 'distant', 'followed');
    await befriend(reader, close, distant);
    await follow(reader, followed);
    const stories = [await tell(close), await tell(distant), await tell(followed, { privacy: 'Public' })];
    await dataOf(view(reader, stories[0], 5));

    const first = await recommended(reader, 'limit=1&includeScoreDetails=true');
    expect(first.totalCount).to.equal(3);
    expect(first.stories[0].scoreDetails.interactionScore).to.be.above(0);
    await tell(close);
    const bySkip = await recommended(reader, 'skip=1');
    const byCursor = await recommended(reader, `cursor=${first.nextCursor}`);
    expect(idsOf([...first.stories, ...bySkip.stories])).to.deep.equal(idsOf(stories));
    expect(byCursor.stories).to.have.length(2);
    expect(byCursor.stories[0])
      .to.include({ storyId: stories[1].storyId })
      .and.not.to.have.property('scoreDetails');
  });

  it('ends a story on time with no job, and then archives it, forgets its viewers and drops its file', async () => {
    const [author, friend] = await kith.members('author', 'friend');
    await befriend(author, friend);
    const story = await dataOf(post(author, formOf(['media', await phoneJpeg()])));
    await kith.settled();
    await kith.restart({}, ['api', 'projector']);
    kith.clock.advance(23 * HOUR);
    expect(await reaches(friend, story)).to.equal(true);
    kith.clock.advance(HOUR + SECOND);
    expect(await reaches(friend, story)).to.equal(false);
    expect(await dataOf(read(author, story))).to.include({
      isExpired: true,
      timeUntilExpiration: '00:00:00',
      archivedAt: null,
    });
    expect([idsOf(await listOf(author, 'history')), idsOf(await listOf(author, 'archived'))]).to.deep.equal([
      [story.storyId],
      [story.storyId],
    ]);

    await kith.restart();
    await kith.runSchedules();
    expect((await dataOf(read(author, story))).archivedAt).to.be.a('string');
    expect((await viewers(author, story)).data).to.have.length(1);

    kith.clock.advance(7 * DAY + HOUR);
    await kith.runSchedules();
    expect((await viewers(author, story)).body).to.deep.include({ data: [], totalViewers: 1 });
    expect(await statusOf(kith.anonymous.get((await dataOf(read(author, story))).mediaUrl))).to.equal(200);

    kith.clock.advance(23 * DAY);
    await kith.runSchedules();
    expect((await dataOf(read(author, story))).mediaUrl).to.equal(null);
  });
});
