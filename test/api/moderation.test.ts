import { expect } from 'chai';
import { befriend, block, comment, feed, idsOf, notificationsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { connect } from '../support/hubs.ts';
import { formOf, jpeg } from '../support/media.ts';
import { useService } from '../support/service.ts';

describe('moderation', () => {
  const kith = useService();
  let moderator;
  before(async () => {
    moderator = await kith.staff('Moderator');
  });

  const report = (member, targetType, targetId) =>
    member.post('/api/Moderation/report', { targetType, targetId, reason: 'Spam' });
  const act = ({ id }, action) =>
    moderator.post(`/api/Moderation/reports/${id}/action`, { action, note: 'Checked' });
  const openReports = () => dataOf(moderator.get('/api/Moderation/reports'));

  it('takes one report a member, on what they can see, and shows it to staff alone, past any block', async () => {
    const [author, reporter] = await kith.members('author', 'reporter');
    const [post, secret] = [
      await write(author, 'Buy now'),
      await write(author, 'Mine', { visibility: 'OnlyMe' }),
    ];
    const filed = await dataOf(report(reporter, 'post', post.id));
    const refused = [
      report(reporter, 'Post', post.id),
      report(reporter, 'Post', secret.id),
      report(author, 'Post', post.id),
      reporter.get('/api/Moderation/reports'),
    ];
    expect(await Promise.all(refused.map(statusOf))).to.deep.equal([409, 404, 400, 403]);

    await block(author, moderator);
    const listed = (await openReports()).find(({ id }) => id === filed.id);
    expect([listed.content.text, listed.reason, listed.reporter.id]).to.deep.equal([
      'Buy now',
      'Spam',
      reporter.id,
    ]);
    expect(await dataOf(act(filed, 'dismiss'))).to.include({ status: 'Dismissed' });
    expect(idsOf(await openReports())).not.to.include(filed.id);
    expect(await statusOf(reporter.get(`/api/Post/${post.id}`))).to.equal(200);
  });

  it('hides, unhides and deletes a post with its media, and logs who did what', async () => {
    const [author, friend] = await kith.members('author', 'friend');
    await befriend(author, friend);
    const post = await dataOf(
      author.post(`/api/Post/users/${author.id}`, formOf(['mediaFiles', await jpeg()])),
    );
    await kith.settled();
    await dataOf(friend.post(`/api/Post/${post.id}/save`));
    const [{ url }] = (await dataOf(author.get(`/api/Post/${post.id}`))).media;
    const filed = await dataOf(report(friend, 'Post', post.id));
    const traces = async () => [
      (await feed(friend)).length,
      (await dataOf(friend.get('/api/Post/saved'))).totalCount,
      await statusOf(kith.anonymous.get(url)),
    ];

    await dataOf(act(filed, 'hide'));
    await dataOf(author.put(`/api/Post/${post.id}`, { caption: 'An edit does not bring it back' }));
    expect(await traces()).to.deep.equal([0, 0, 404]);
    expect((await dataOf(author.get(`/api/Post/${post.id}`))).isHidden).to.equal(true);
    await dataOf(act(filed, 'unhide'));
    expect(await traces()).to.deep.equal([1, 1, 200]);
    expect(await statusOf(act(filed, 'suspend'))).to.equal(400);
    expect(await dataOf(act(filed, 'delete'))).to.include({ status: 'Resolved', content: null });
    expect([
      await statusOf(author.get(`/api/Post/${post.id}`)),
      await statusOf(act(filed, 'unhide')),
    ]).to.deep.equal([404, 409]);

    const log = (await dataOf(moderator.get('/api/Moderation/log'))).filter(
      ({ targetId }) => targetId === post.id,
    );
    expect(log.map(({ action }) => action)).to.deep.equal(['delete', 'unhide', 'hide']);
    expect(log[0]).to.include({ moderatorId: moderator.id, note: 'Checked', caseId: filed.id });
  });

  it('leaves a hidden comment out of lists, counts and notifications', async () => {
    const [author, troll] = await kith.members('author', 'troll');
    const post = await write(author);
    const filed = await dataOf(report(author, 'Comment', (await comment(troll, post)).id));
    await kith.settled();
    const traces = async () => [
      (await dataOf(author.get(`/api/Post/${post.id}`))).commentsCount,
      (await dataOf(author.get(`/api/Comment/post/${post.id}`))).length,
      (await notificationsOf(author, 'type=PostCommented')).length,
    ];
    for (const [action, count] of [
      ['hide', 0],
      ['hide', 0],
      ['unhide', 1],
      ['hide', 0],
      ['delete', 0],
    ]) {
      await dataOf(act(filed, action));
      expect(await traces(), action).to.deep.equal([count, count, count]);
    }
  });

  it('hides and deletes a story', async () => {
    const [author, other] = await kith.members('author', 'other');
    const { storyId } = await dataOf(
      author.post(`/api/Story/users/${author.id}`, { content: 'x', privacy: 'Public' }),
    );
    const filed = await dataOf(report(other, 'Story', storyId));
    const statuses = () =>
      Promise.all([other, author].map((member) => statusOf(member.get(`/api/story/${storyId}`))));
    await dataOf(act(filed, 'hide'));
    expect(await statuses()).to.deep.equal([404, 200]);
    await dataOf(act(filed, 'delete'));
    expect(await statuses()).to.deep.equal([404, 404]);
  });

  it("ends a suspended member's sessions and sockets, and hides them until they are reinstated", async () => {
    const [member, friend] = await kith.members('member', 'friend');
    await befriend(member, friend);
    await write(member);
    const hub = await connect(member);
    const traces = async () => [
      (await feed(friend)).length,
      (await dataOf(friend.get('/api/Friendship/friends'))).totalCount,
    ];

    await dataOf(act(await dataOf(report(friend, 'User', member.id)), 'suspend'));
    await hub.closed;
    const logIn = kith.anonymous.post('/api/Authentication/login', {
      email: member.email,
      password: member.password,
    });
    const attempts = [
      member.get('/api/Authentication/me'),
      logIn,
      friend.get(`/api/Authentication/user/${member.id}`),
    ];
    expect([await Promise.all(attempts.map(statusOf)), await traces()]).to.deep.equal([
      [401, 403, 404],
      [0, 0],
    ]);

    await dataOf(moderator.post(`/api/Moderation/users/${member.id}/reinstate`));
    expect([await statusOf(member.get('/api/Authentication/me')), await traces()]).to.deep.equal([
      401,
      [1, 1],
    ]);
    expect(await statusOf((await kith.logIn(member)).get('/api/Authentication/me'))).to.equal(200);
  });

  it('takes a closed account for deleted, and not for suspended', async () => {
    const [member, reporter] = await kith.members('member', 'reporter');
    const filed = await dataOf(report(reporter, 'Member', member.id));
    await dataOf(member.post('/api/Authentication/close-account', { password: member.password }));
    expect(await statusOf(moderator.post(`/api/Moderation/users/${member.id}/reinstate`))).to.equal(404);
    expect(await statusOf(act(filed, 'reinstate'))).to.equal(409);
    expect(await dataOf(act(filed, 'dismiss'))).to.include({ status: 'Dismissed', content: null });
  });

  it('lets only an admin suspend staff, and nobody themselves', async () => {
    const [admin, colleague] = [await kith.staff('Admin'), await kith.staff('Moderator')];
    const suspend = (actor, { id }) => statusOf(actor.post(`/api/Moderation/users/${id}/suspend`));
    expect([
      await suspend(moderator, admin),
      await suspend(admin, admin),
      await suspend(admin, colleague),
      await suspend(admin, colleague),
    ]).to.deep.equal([403, 403, 200, 409]);
  });

  it('does not count a share that only its author can see', async () => {
    const [author, sharer] = await kith.members('author', 'sharer');
    const post = await write(author);
    const share = await dataOf(sharer.post(`/api/Post/${post.id}/share`, { visibility: 'OnlyMe' }));
    const count = async () => (await dataOf(author.get(`/api/Post/${post.id}`))).sharesCount;
    expect(await count()).to.equal(0);
    await dataOf(sharer.put(`/api/Post/${share.id}`, { visibility: 'Public' }));
    expect(await count()).to.equal(1);
    await dataOf(sharer.delete(`/api/Post/${share.id}`));
    expect(await count()).to.equal(0);
  });
});
