import { expect } from 'chai';
import sinon from 'sinon';
import { befriend, comment, feed, idsOf, notificationsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { formOf, jpeg } from '../support/media.ts';
import { startModerationEndpoint } from '../support/moderation-endpoint.ts';
import { useService } from '../support/service.ts';
import { startSmtp } from '../support/smtp.ts';

describe('screening', () => {
  let endpoint;
  let smtp;
  let isEndpointBroken = false;
  let admin;
  const kith = useService(async () => {
    endpoint = await startModerationEndpoint((text) =>
      isEndpointBroken
        ? { hate: 'broken' }
        : { violence: text.includes('turnip') ? 0.7 : 0, hate: text.includes('parsnip') ? 0.95 : 0 },
    );
    smtp = await startSmtp();
    return {
      ContentModeration__Enabled: 'True',
      ContentModeration__RejectWords: 'rutabaga, boiled cabbage',
      ContentModeration__BaseUrl: endpoint.baseUrl,
      ContentModeration__MailAdmins: 'true',
      SMTP_URL: smtp.url,
    };
  });
  before(async () => {
    admin = await kith.staff();
  });
  afterEach(() => sinon.restore());
  after(() => Promise.all([endpoint.stop(), smtp.stop()]));

  async function friends() {
    const [author, friend] = await kith.members('author', 'friend');
    await befriend(author, friend);
    await kith.settled();
    await Promise.all([author, friend].map((member) => member.put('/api/notification/mark-all-read')));
    return [author, friend];
  }
  const news = async (member) =>
    (await notificationsOf(member, 'status=Unread'))
      .map(({ type, actionData }) => JSON.parse(actionData).kind ?? type)
      .filter((kind) => kind !== 'FirstPost');
  const statusFor = async (author, post) =>
    (await dataOf(author.get(`/api/Post/${post.id}`))).moderationStatus;
  const alertFor = async ({ id }) =>
    (await dataOf(admin.get('/api/Moderation/alerts'))).find(({ targetId }) => targetId === id);

  it('holds a post from everyone while a scorer fails, and releases it with its notifications afterwards', async () => {
    const [author, friend] = await friends();
    isEndpointBroken = true;
    const post = await write(author, `Hello @${friend.username}`);
    await eventually(async () =>
      expect(
        await kith.sql("select from graphile_worker.jobs where last_error like '%moderation endpoint%'"),
      ).to.have.length(1),
    );

    expect([post.moderationStatus, await statusFor(author, post)]).to.deep.equal(['Pending', 'Pending']);
    expect([
      await statusOf(friend.get(`/api/Post/${post.id}`)),
      await statusOf(kith.anonymous.get(`/api/Post/${post.id}`)),
    ]).to.deep.equal([404, 404]);
    expect([await feed(friend), await news(friend), await news(author)]).to.deep.equal([[], [], []]);
    expect((await dataOf(friend.get(`/api/Authentication/user/${author.id}`))).postsCount).to.equal(0);

    isEndpointBroken = false;
    await kith.runWaitingJobs();
    expect(idsOf(await feed(friend))).to.deep.equal([post.id]);
    expect([await news(friend), await news(author)]).to.deep.equal([['PostMentioned'], ['PostReady']]);
  });

  it('screens an edit again, rejects it, alerts the admins, and lets a moderator overrule it', async () => {
    const [author, friend] = await friends();
    const post = await write(author, 'Harmless');
    await kith.settled();
    const edited = await dataOf(author.put(`/api/Post/${post.id}`, { caption: 'Boiled  CABBAGE!' }));
    expect([edited.moderationStatus, await feed(friend)]).to.deep.equal(['Pending', []]);
    await kith.settled();

    expect([await statusFor(author, post), await feed(friend), await news(friend)]).to.deep.equal([
      'Rejected',
      [],
      [],
    ]);
    expect(await news(author)).to.include('contentRejected');
    const alert = await alertFor(post);
    expect(alert).to.deep.include({ severity: 'high', reasons: ['reject-list'] });
    const mail = smtp.received.find(({ text }) => text.includes(post.id));
    expect([mail.recipients, /cabbage/i.test(mail.text + mail.html)]).to.deep.equal([[admin.email], false]);
    expect(await statusOf(kith.anonymous.get(/http\S+/.exec(mail.text)[0]))).to.equal(200);

    await dataOf(admin.post(`/api/Moderation/alerts/${alert.id}/action`, { action: 'unhide' }));
    expect([await statusFor(author, post), idsOf(await feed(friend))]).to.deep.equal(['Approved', [post.id]]);
  });

  it('never lets the approval of an old revision release a new one', async () => {
    const [author, friend] = await friends();
    const scoring = sinon.promise();
    const scorer = sinon.stub(kith.services.scorers, 'endpoint').rejects(new Error('down'));
    scorer.withArgs('Harmless').returns(scoring);
    const post = await write(author, 'Harmless');
    await eventually(() => expect(scorer.called).to.equal(true));
    await dataOf(author.put(`/api/Post/${post.id}`, { caption: 'rutabaga' }));
    await scoring.resolve({ score: 0, flagged: false, reasons: [] });
    await eventually(async () =>
      expect(
        await kith.sql('select from posts where id = $1 and approved_revision = 0', [post.id]),
      ).to.have.length(1),
    );

    expect([await statusFor(author, post), await feed(friend)]).to.deep.equal(['Pending', []]);
    sinon.restore();
    await kith.runWaitingJobs();
    expect(await statusFor(author, post)).to.equal('Rejected');
  });

  it('publishes what is only doubtful, and lists alerts with the gravest first', async () => {
    const [author, friend] = await friends();
    await write(author, 'rutabaga');
    const post = await write(author, 'turnip');
    await kith.settled();
    expect(idsOf(await feed(friend))).to.deep.equal([post.id]);
    expect(await alertFor(post)).to.deep.include({ severity: 'medium', reasons: ['violence'] });
    const severities = (await dataOf(admin.get('/api/Moderation/alerts'))).map(({ severity }) => severity);
    expect([severities[0], severities.at(-1)]).to.deep.equal(['high', 'medium']);
  });

  it('passes a harmless photo story through the real model', async () => {
    const [author, friend] = await friends();
    const scorer = sinon.spy(kith.services.scorers.image, 'score');
    const story = await dataOf(author.post(`/api/Story/users/${author.id}`, formOf(['media', await jpeg()])));
    expect(story.moderationStatus).to.equal('Pending');
    await kith.settled();
    expect([scorer.called, await statusOf(friend.get(`/api/story/${story.storyId}`))]).to.deep.equal([
      true,
      200,
    ]);
    expect([await news(friend), await news(author)]).to.deep.equal([['friendPostedStory'], ['StoryReady']]);
  });

  it('rejects a photo that the model objects to, and then shows it to moderators alone', async () => {
    const [author, friend] = await friends();
    sinon.stub(kith.services.scorers.image, 'score').resolves({ score: 0.99, category: 'explicit' });
    const post = await dataOf(
      author.post(`/api/Post/users/${author.id}`, formOf(['mediaFiles', await jpeg()])),
    );
    await kith.settled();

    const own = await dataOf(author.get(`/api/Post/${post.id}`));
    expect([own.moderationStatus, await statusOf(kith.anonymous.get(own.media[0].url))]).to.deep.equal([
      'Rejected',
      404,
    ]);
    expect(await statusOf(friend.get(`/api/media/${post.media[0].id}`))).to.equal(404);
    const { reasons, content } = await alertFor(post);
    expect([reasons, await statusOf(kith.anonymous.get(content.media[0].url))]).to.deep.equal([
      ['image-explicit'],
      200,
    ]);
  });

  it('counts a share only while others can see it', async () => {
    const [author, friend] = await friends();
    const { id } = await write(author);
    await kith.settled();
    const count = async () => (await dataOf(author.get(`/api/Post/${id}`))).sharesCount;
    const share = await dataOf(friend.post(`/api/Post/${id}/share`, { caption: 'rutabaga' }));
    const counts = [await count()];
    await kith.settled();
    counts.push(await count());
    await dataOf(friend.put(`/api/Post/${share.id}`, { caption: 'Lovely' }));
    await kith.settled();
    counts.push(await count());
    const report = await dataOf(
      author.post('/api/Moderation/report', { targetType: 'Post', targetId: share.id, reason: 'No' }),
    );
    await dataOf(admin.post(`/api/Moderation/reports/${report.id}/action`, { action: 'hide' }));
    expect([...counts, await count()]).to.deep.equal([0, 0, 1, 0]);
  });

  it('refuses what is grave in comments, blogs, profiles, groups and events, and flags what is doubtful', async () => {
    const [author, friend] = await friends();
    const post = await write(author);
    await kith.settled();
    for (const text of ['I will kill you', 'parsnip']) {
      const attempts = [
        friend.post('/api/Comment', { postId: post.id, content: text }),
        friend.post('/api/Blog', { title: 'Notes', content: text, status: 'Published' }),
        friend.put('/api/Authentication/update-profile', { bio: text }),
        friend.post('/api/Groups', { name: 'Club', description: text }),
        friend.post('/api/Events', { title: text, startsAt: '2099-01-01', visibility: 'Public' }),
      ];
      expect(await Promise.all(attempts.map(statusOf)), text).to.deep.equal([400, 400, 400, 400, 400]);
    }
    const doubtful = await comment(friend, post, 'turnip');
    await kith.settled();
    expect((await alertFor(doubtful)).evidence.text).to.equal('turnip');

    isEndpointBroken = true;
    const slipped = await comment(friend, post, 'Mashed parsnip');
    isEndpointBroken = false;
    await kith.settled();
    await kith.runWaitingJobs();
    expect(idsOf(await dataOf(author.get(`/api/Comment/post/${post.id}`)))).to.deep.equal([doubtful.id]);
    expect((await alertFor(slipped)).severity).to.equal('high');
  });

  it('takes a grave picture off a profile, and keeps it as evidence', async () => {
    const member = await kith.member();
    sinon.stub(kith.services.scorers.image, 'score').resolves({ score: 0.99, category: 'porn' });
    await dataOf(member.post('/api/Authentication/avatar', formOf(['file', await jpeg()])));
    await kith.settled();
    expect((await dataOf(member.get('/api/Authentication/me'))).avatarUrl).to.equal(null);
    expect((await alertFor(member)).evidence.media).to.have.length(1);
  });
});
