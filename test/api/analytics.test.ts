import { expect } from 'chai';
import { decode, withoutPersonalFields } from '../../src/eventstore/codec.ts';
import { DAY } from '../../src/platform/clock.ts';
import { befriend, block, comment, idsOf, like, write } from '../support/actions.ts';
import { tell } from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { groupOf, plan } from '../support/groups.ts';
import { useService } from '../support/service.ts';

const PERIODS = { day: 1, week: 7, month: 30, year: 365 };

/** Which events each figure counts, written apart from the projection. */
const COUNTED = {
  registrations: ({ type }) => type === 'MemberRegistered',
  closures: ({ type }) => type === 'AccountClosed',
  friendships: ({ type }) => type === 'FriendRequestAccepted',
  groups: ({ type }) => type === 'CommunityGroupCreated',
  events: ({ type }) => type === 'CalendarEventCreated',
  posts: ({ type, data }) => type === 'PostCreated' && !data.sharedPostId,
  shares: ({ type, data }) => type === 'PostCreated' && data.sharedPostId,
  comments: ({ type }) => type === 'CommentAdded',
  reactions: ({ type, data }) => type === 'ReactionAdded' && !data.replaces,
  views: ({ type }) => type === 'PostViewed',
  stories: ({ type }) => type === 'StoryCreated',
  messages: ({ type }) => type === 'MessageSent',
  calls: ({ type }) => type === 'CallStarted',
  blogs: ({ type }) => type === 'BlogCodeTaken',
  reports: ({ type }) => type === 'ReportFiled',
};

const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, map(value)]));
const view = (member, post) => dataOf(member.post(`/api/Post/${post.id}/views`));
const share = (member, post, visibility = 'Public') =>
  dataOf(member.post(`/api/Post/${post.id}/share`, { visibility }));

describe('analytics', () => {
  const kith = useService({}, { welcomesStrangers: true });
  let [admin, ann, bob, cat] = [];
  let log;

  function datesOf(length, daysAgo = 0) {
    const last = kith.clock.now().getTime() - daysAgo * DAY;
    return Array.from({ length }, (_, index) =>
      new Date(last - (length - 1 - index) * DAY).toISOString().slice(0, 10),
    );
  }
  const on = (dates, events) => events.filter(({ date }) => dates.includes(date));
  const ofType = (type) => log.filter((event) => event.type === type);

  function recount(dates, count) {
    const series = dates.map((date) => ({ date, ...count([date]) }));
    return { from: dates[0], to: dates.at(-1), totals: count(dates), series };
  }

  function siteActivity(dates) {
    const closed = ofType('AccountClosed').map(({ data }) => data.memberId);
    const visitors = on(dates, [...ofType('MemberRegistered'), ...ofType('MemberSeen')]).map(
      ({ data }) => data.memberId,
    );
    return {
      ...mapValues(COUNTED, (isCounted) => on(dates, log).filter(isCounted).length),
      activeUsers: new Set(visitors.filter((id) => !closed.includes(id))).size,
    };
  }

  /** The events of one type that no later one has undone or replaced. */
  function standing(type, undoneBy, keyOf) {
    const kept = new Map();
    for (const event of log) {
      if (event.type === type) kept.set(keyOf(event.data), event);
      if (event.type === undoneBy) kept.delete(keyOf(event.data));
    }
    return [...kept.values()];
  }
  const standingPosts = () => standing('PostCreated', 'PostDeleted', ({ postId }) => postId);

  function responsesTo(postIds) {
    const closed = ofType('AccountClosed').map(({ data }) => data.memberId);
    const toPosts = (events) => events.filter(({ data }) => postIds.includes(data.postId));
    const reactions = standing(
      'ReactionAdded',
      'ReactionRemoved',
      (data) => `${data.commentId ?? data.postId} ${data.memberId}`,
    );
    return {
      views: toPosts(ofType('PostViewed')).filter(({ data }) => !closed.includes(data.memberId)),
      reactions: toPosts(reactions).filter(({ data }) => !data.commentId),
      comments: toPosts(standing('CommentAdded', 'CommentDeleted', ({ commentId }) => commentId)),
      shares: standingPosts().filter(
        ({ data }) => postIds.includes(data.sharedPostId) && data.visibility !== 'OnlyMe',
      ),
    };
  }

  async function busyDay(size) {
    const [visitor, post, regretted] = [await kith.member('visitor'), await write(ann), await write(ann)];
    await Promise.all([kith.logIn(ann), befriend(visitor, ann), tell(ann, bob), share(bob, post, 'OnlyMe')]);
    for (const member of [visitor, bob, cat].slice(0, size)) {
      const aComment = await comment(member, post);
      await Promise.all([
        view(member, post),
        view(member, regretted),
        share(member, post),
        like(member, post),
        like(member, regretted),
      ]);
      await dataOf(ann.post(`/api/Comment/${aComment.id}/reactions`, { type: 'Like' }));
    }
    await like(visitor, post, 'Love');
    await dataOf(bob.delete(`/api/Comment/${(await comment(bob, post)).id}`));
    await like(ann, post);
    await dataOf(ann.delete(`/api/Post/${post.id}/reactions`));
    await dataOf(ann.delete(`/api/Post/${regretted.id}`));
    return { visitor, post };
  }

  before(async () => {
    // Noon, so that no test straddles midnight.
    kith.clock.advance(DAY * 1.5 - (Date.now() % DAY));
    admin = await kith.staff();
    [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    await befriend(ann, bob);
    // The days are 365, 30, 29, 7 and 6 before the last: on each side of where a period starts.
    let day;
    for (const [index, wait] of [335, 1, 22, 1, 6].entries()) {
      day = await busyDay(1 + (index % 3));
      await kith.settled();
      kith.clock.advance(wait * DAY);
    }
    await busyDay(3);
    await Promise.all([groupOf(ann), plan(ann), like(cat, day.post)]);
    await like(bob, await write(ann, 'Ours', { visibility: 'Friends' }));
    const blog = await dataOf(ann.post('/api/Blog', { title: 'Tea', content: 'Hot' }));
    await dataOf(ann.post(`/api/Blog/${blog.id}/publish`));
    await dataOf(ann.post(`/api/Story/users/${ann.id}`, { content: 'Hello' }));
    const call = await dataOf(ann.post('/api/Call', { recipientId: bob.id }));
    await dataOf(bob.post(`/api/Call/${call.id}/decline`));
    await dataOf(
      cat.post('/api/Moderation/report', { targetType: 'Blog', targetId: blog.id, reason: 'Dull' }),
    );
    await dataOf(day.visitor.post('/api/Authentication/close-account', { password: day.visitor.password }));
    await kith.settled();
    const events = await decode(await kith.services.store.readAll(0n, 10_000), withoutPersonalFields);
    log = events.map(({ type, data, time }) => ({ type, data, date: time.slice(0, 10) }));
  });

  for (const [period, days] of Object.entries(PERIODS)) {
    const ask = (member, address) => dataOf(member.get(`${address}?period=${period}&limit=100`));

    it(`gives admins the figures of a recount from the log, for a ${period}`, async () => {
      const expected = { period, ...recount(datesOf(days), siteActivity) };
      expect(Object.values(expected.totals)).not.to.include(0);
      expect(await ask(admin, '/api/admin/dashboard/overview')).to.deep.include(expected);
      expect(await ask(admin, '/api/admin/analytics/overview')).to.deep.equal({
        ...expected,
        previous: recount(datesOf(days, days), siteActivity),
      });
      expect(await ask(admin, '/api/admin/dashboard/posts')).to.deep.include(
        recount(datesOf(days), (dates) => {
          const { posts, views, reactions, comments, shares } = siteActivity(dates);
          return { posts, views, reactions, comments, shares };
        }),
      );
    });

    it(`gives members the trend and the top posts of a recount, for a ${period}`, async () => {
      const posts = standingPosts().filter(({ data }) => data.authorId === ann.id);
      const events = { posts, ...responsesTo(posts.map(({ data }) => data.postId)) };
      expect(await ask(ann, '/api/analytics/engagement/trends')).to.deep.equal({
        period,
        ...recount(datesOf(days), (dates) => mapValues(events, (each) => on(dates, each).length)),
      });

      const chart = on(datesOf(days), standingPosts())
        .filter(({ data }) => data.visibility === 'Public')
        .map(({ data: { postId } }) => {
          const { reactions, comments, shares } = responsesTo([postId]);
          return [postId, reactions.length + comments.length + shares.length];
        })
        .reverse()
        .sort(([, one], [, other]) => other - one);
      const top = await ask(cat, '/api/analytics/posts/top');
      expect(top.map(({ id, engagement }) => [id, engagement])).to.deep.equal(chart);
      expect(idsOf((await ask(admin, '/api/admin/dashboard/posts')).topPosts)).to.deep.equal(
        idsOf(top).slice(0, 10),
      );
    });
  }

  it('counts what the site holds now', async () => {
    const posts = standingPosts();
    const having = (visibility) => posts.filter(({ data }) => data.visibility === visibility).length;
    expect((await dataOf(admin.get('/api/admin/dashboard/overview'))).current).to.deep.equal({
      users: ofType('MemberRegistered').length - 1,
      suspendedUsers: 0,
      friendships: ofType('FriendRequestAccepted').length - ofType('FriendshipEnded').length,
      posts: posts.length,
      comments: ofType('CommentAdded').length - ofType('CommentDeleted').length,
      groups: 1,
      groupMemberships: 1,
      events: 1,
      publishedBlogs: 1,
      openReports: 1,
      openAlerts: 0,
    });
    expect((await dataOf(admin.get('/api/admin/dashboard/posts'))).current).to.deep.include({
      total: posts.length,
      shares: posts.filter(COUNTED.shares).length,
      byVisibility: { Public: having('Public'), Friends: 1, OnlyMe: having('OnlyMe'), Group: 0 },
    });
  });

  it('keeps the dashboards to admins, and refuses an unknown period', async () => {
    const moderator = await kith.staff('Moderator');
    for (const address of ['dashboard/overview', 'dashboard/posts', 'analytics/overview'])
      expect(await statusOf(moderator.get(`/api/admin/${address}`))).to.equal(403);
    expect(await statusOf(kith.anonymous.get('/api/analytics/posts/top'))).to.equal(401);
    expect((await ann.get('/api/analytics/posts/top?period=decade')).error.details).to.have.keys('period');
  });

  it('follows a friendship and a block at once', async () => {
    const top = (member) => dataOf(member.get('/api/analytics/posts/top?period=Day&limit=100'));
    const today = async () => (await dataOf(ann.get('/api/analytics/engagement/trends?period=day'))).totals;
    expect((await top(bob)).map(({ caption }) => caption)).to.include('Ours');
    const before = await today();

    await block(cat, ann);
    expect(await top(cat)).to.satisfy((posts) => posts.every(({ author }) => author.id !== ann.id));
    expect(await today()).to.include({
      reactions: before.reactions - 2,
      comments: before.comments - 1,
      shares: before.shares - 1,
    });
  });
});
