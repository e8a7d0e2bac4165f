import { expect } from 'chai';
import { DAY, HOUR } from '../../src/platform/clock.ts';
import { comment, idsOf, notificationsOf, write } from '../support/actions.ts';
import { tell } from '../support/chat.ts';
import { Client, dataOf, statusOf } from '../support/client.ts';
import { eventPath, groupOf, groupPath, plan, respond } from '../support/groups.ts';
import { formOf, jpeg } from '../support/media.ts';
import { closeAccount, isErased } from '../support/members.ts';
import { useService } from '../support/service.ts';
import { startSmtp } from '../support/smtp.ts';

describe('fair decisions', () => {
  let smtp;
  const kith = useService(async () => {
    smtp = await startSmtp();
    return { SMTP_URL: smtp.url };
  });
  let moderator;
  let admin;
  before(async () => {
    [moderator, admin] = [await kith.staff('Moderator'), await kith.staff()];
  });
  after(() => smtp.stop());

  const report = (member, targetType, { id }) =>
    dataOf(member.post('/api/Moderation/report', { targetType, targetId: id, reason: 'Unkind' }));
  const caseOf = ({ id }) => dataOf(moderator.get(`/api/Moderation/cases/${id}`));
  const act = ({ id }, body, staff = moderator) => staff.post(`/api/Moderation/reports/${id}/action`, body);
  const logIn = ({ email, password }) =>
    kith.anonymous.post('/api/Authentication/login', { email, password });
  const decide = (id, decision, reason) =>
    admin.post(`/api/Moderation/appeals/${id}/decision`, { decision, reason });

  it('makes one case of three reports, and keeps what was reported until 30 days after it closes', async () => {
    const [author, ann, bob, cat] = await kith.members('author', 'ann', 'bob', 'cat');
    const form = formOf(['caption', 'I will hurt you'], ['mediaFiles', await jpeg()]);
    const post = await dataOf(author.post(`/api/Post/users/${author.id}`, form));
    await kith.settled();
    const [first] = [await report(ann, 'Post', post), await report(bob, 'Post', post)];
    await dataOf(author.put(`/api/Post/${post.id}`, { caption: 'Have a nice day', mediaIds: [] }));
    const last = await report(cat, 'Post', post);
    const [open, ...others] = await dataOf(moderator.get('/api/Moderation/reports'));
    expect([open.id, open.reportsCount, others, open.content.text]).to.deep.equal([
      first.id,
      3,
      [],
      'Have a nice day',
    ]);
    expect(open.laterEvidence.map(({ text }) => text)).to.deep.equal(['Have a nice day']);

    for (const member of [author, ann]) await closeAccount(kith, member);
    await dataOf(act(last, { action: 'dismiss' }));
    const [{ id: evidenceId }] = await kith.sql(
      'select id from kith_read.moderation_evidence order by ordinal',
    );
    kith.clock.advance(30 * DAY - HOUR);
    await kith.runWaitingJobs();
    await kith.runSchedules();
    const { evidence, content } = await caseOf(first);
    expect([evidence.text, content]).to.deep.equal(['I will hurt you', null]);
    expect(await statusOf(kith.anonymous.get(evidence.media[0].url))).to.equal(200);

    kith.clock.advance(HOUR);
    expect((await caseOf(first)).evidence).to.equal(null);
    await kith.runSchedules();
    expect(await isErased(kith, evidenceId)).to.equal(true);
    for await (const { key } of kith.services.blobs.list()) expect.fail(`${key} is still stored`);
  });

  it("shows a share's original, a comment's post and the messages before a message", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const post = await write(ann, 'Original');
    const share = await dataOf(bob.post(`/api/Post/${post.id}/share`, {}));
    const reply = await comment(bob, post, 'Reply', {
      parentCommentId: (await comment(ann, post, 'Parent')).id,
    });
    let message;
    for (const text of '1234567') message = await tell(bob, ann, text);
    const contextOf = async (type, item) =>
      (await caseOf(await report(ann, type, item))).context.map(({ text }) => text);
    expect(await contextOf('Post', share)).to.deep.equal(['Original']);
    expect(await contextOf('Comment', reply)).to.deep.equal(['Original', 'Parent']);
    expect(await contextOf('Message', message)).to.deep.equal([...'23456']);
  });

  it("keeps staff from their own cases, and a stale card from overruling a colleague's decision", async () => {
    const ann = await kith.member('ann');
    const own = await report(ann, 'Post', await write(moderator));
    const listed = await dataOf(moderator.get(`/api/Moderation/reports?userId=${moderator.id}`));
    const attempts = [moderator.get(`/api/Moderation/cases/${own.id}`), act(own, { action: 'dismiss' })];
    expect([listed, await Promise.all(attempts.map(statusOf))]).to.deep.equal([[], [404, 403]]);

    const post = await write(ann);
    const filed = await report(await kith.member(), 'Post', post);
    const { version } = await caseOf(filed);
    await dataOf(act(filed, { action: 'hide', version }, admin));
    const stale = [{ action: 'delete', version }, { action: 'dismiss' }].map((body) =>
      statusOf(act(filed, body)),
    );
    expect(await Promise.all(stale)).to.deep.equal([409, 409]);
    expect((await dataOf(ann.get(`/api/Post/${post.id}`))).isHidden).to.equal(true);
  });

  it('keeps from an admin who reported them, in the event log and in notes', async () => {
    const [ann, colleague] = [await kith.member('ann'), await kith.staff()];
    const post = await dataOf(
      admin.post(`/api/Post/users/${admin.id}`, formOf(['mediaFiles', await jpeg()])),
    );
    await kith.settled();
    const { head } = await dataOf(admin.get('/api/admin/events?pageSize=1'));
    await dataOf(act(await report(ann, 'Post', post), { action: 'dismiss', note: `From ${ann.id}` }));
    await kith.settled();
    const searches = [
      `about=${post.id}`,
      `after=${head}`,
      `after=${head}&stream=report-*`,
      `after=${head}&type=ReportFiled`,
    ];
    const paths = [
      ...searches.map((search) => `/api/admin/events?${search}`),
      `/api/admin/audit?userId=${admin.id}`,
      `/api/Moderation/log?userId=${admin.id}`,
    ];
    for (const path of paths) {
      const namesHer = async (staff) => JSON.stringify(await dataOf(staff.get(path))).includes(ann.id);
      expect([await namesHer(admin), await namesHer(colleague)], path).to.deep.equal([false, true]);
    }
    const hers = await dataOf(admin.get(`/api/admin/events?about=${ann.id}&type=ReportFiled&pageSize=1`));
    expect([hers.items, hers.hasNext]).to.deep.equal([[], false]);
  });

  it('takes a suspended member out of every count, puts them back, and takes them out once when erased', async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    const post = await write(ann, 'Which?', { poll: { options: ['This', 'That'] } });
    const { storyId } = await dataOf(
      ann.post(`/api/Story/users/${ann.id}`, { content: 'Hi', privacy: 'Public' }),
    );
    const [group, own] = [await groupOf(ann, [bob]), await groupOf(bob)];
    const [open, full] = [await plan(ann), await plan(ann, { capacity: 1 })];
    await dataOf(bob.post(`/api/Post/${post.id}/votes`, { choices: [1] }));
    await dataOf(bob.post('/api/Post/views', { postIds: [post.id] }));
    await dataOf(bob.post(`/api/story/${storyId}/views`, { viewDurationSeconds: 5 }));
    await Promise.all([respond(bob, open), respond(bob, full)]);
    await respond(cat, full);
    const read = (path) => dataOf(ann.get(path));
    async function counts() {
      await kith.settled();
      const { poll } = await read(`/api/Post/${post.id}`);
      return [
        poll.options[1].votes,
        poll.votersCount,
        (await read(`/api/Post/${post.id}/statistics`)).viewCount,
        (await read(`/api/story/${storyId}`)).viewCount,
        (await read(groupPath(group))).membersCount - 1,
        (await read(eventPath(open))).goingCount,
        (await read(eventPath(full))).waitlistedCount,
        idsOf(await read('/api/Groups')).filter((id) => id === own.id).length,
      ];
    }
    for (const [action, each] of [
      ['suspend', 0],
      ['reinstate', 1],
      ['suspend', 0],
      ['erase', 0],
    ]) {
      await dataOf(admin.post('/api/Moderation/bulk', { userIds: [bob.id], action }));
      expect(await counts(), action).to.deep.equal(Array(8).fill(each));
    }
    expect((await dataOf(cat.get(eventPath(full)))).myResponse).to.equal('Going');
  });

  it("audits what the site's staff do in a group, and not what its own do", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const staff = await kith.staff('Moderator');
    const group = await groupOf(ann, [bob]);
    await dataOf(staff.post(groupPath(group, `/bans/${bob.id}`)));
    await dataOf(staff.delete(groupPath(group)));
    await kith.settled();
    expect((await notificationsOf(ann)).map(({ message }) => message)).to.include(
      'Your group has been deleted.',
    );
    const actsOf = async ({ id }) =>
      (await dataOf(admin.get(`/api/admin/audit?actorId=${id}`))).map(({ type }) => type);
    expect([await actsOf(staff), await actsOf(ann)]).to.deep.equal([
      ['CommunityGroupDeleted', 'ModeratorActed', 'MembershipBanned', 'MembershipEnded'],
      [],
    ]);
  });

  it('tells an author why, never the note or the moderator, and takes one appeal for each sanction', async () => {
    const [author, reader] = await kith.members('author', 'reader');
    const [hidden, deleted] = [await write(author), await write(author)];
    await dataOf(
      act(await report(reader, 'Post', hidden), { action: 'hide', reason: 'Off topic', note: 'Again' }),
    );
    await dataOf(act(await report(reader, 'Post', deleted), { action: 'delete', reason: 'Spam' }));
    await dataOf(moderator.post(`/api/Moderation/users/${author.id}/warn`, { reason: 'Be kind' }));
    await kith.settled();
    const told = await notificationsOf(author, 'type=General');
    expect(told.map(({ message }) => message)).to.have.members([
      'Your post has been hidden. The reason given: Off topic',
      'Your post has been deleted. The reason given: Spam',
      'You have been warned. The reason given: Be kind',
    ]);
    const sanctions = await dataOf(author.get('/api/Moderation/sanctions'));
    expect(JSON.stringify([told, sanctions])).not.to.match(new RegExp(`Again|${moderator.id}|${reader.id}`));

    const sanctionId = sanctions.find(({ action }) => action === 'hide').id;
    const appeal = (member) =>
      statusOf(member.post('/api/Moderation/appeals', { sanctionId, message: 'It fits.' }));
    expect([await appeal(reader), await appeal(author), await appeal(author)]).to.deep.equal([404, 201, 409]);
    await dataOf(decide(sanctionId, 'accept'));
    expect([
      await statusOf(reader.get(`/api/Post/${hidden.id}`)),
      await statusOf(decide(sanctionId, 'reject')),
    ]).to.deep.equal([200, 409]);
    const { history } = await dataOf(moderator.get(`/api/Moderation/users/${author.id}`));
    expect(history).to.deep.equal({ cases: 2, warnings: 1, removals: 1, suspensions: 0 });
  });

  it('tells a suspended member why and for how long, takes their appeal, and lets them back on time', async () => {
    const member = await kith.member();
    const until = new Date(kith.clock.now().getTime() + DAY).toISOString();
    await dataOf(moderator.post(`/api/Moderation/users/${member.id}/suspend`, { reason: 'Threats', until }));
    const { status, error } = await logIn(member);
    expect([status, error.message]).to.satisfy(
      ([code, text]) => code === 403 && /ends on .*Threats/.test(text),
    );
    const holder = new Client(() => kith.url, { token: error.appealToken });
    const forged = { message: 'Sorry', appealToken: error.appealToken.replace(member.id, admin.id) };
    expect(await statusOf(holder.get('/api/Authentication/me'))).to.equal(401);
    expect(await statusOf(kith.anonymous.post('/api/Moderation/appeals', forged))).to.equal(401);
    const { id } = await dataOf(holder.post('/api/Moderation/appeals', { message: 'Sorry' }));
    expect(await dataOf(moderator.get('/api/Moderation/appeals'))).to.have.length(1);
    await dataOf(decide(id, 'reject', 'It stands'));
    await kith.settled();
    expect((await logIn(member)).error.message).to.include('Your appeal was rejected.');
    expect(JSON.stringify(smtp.received)).to.include('Threats').and.include('It stands');
    kith.clock.advance(DAY);
    expect(await statusOf(logIn(member))).to.equal(200);
  });

  it('holds roles, settings, impersonation and decisions in one audit log, for admins', async () => {
    const member = await kith.member();
    await dataOf(admin.post('/api/Authentication/impersonate', { userId: member.id, reason: 'A ticket' }));
    await dataOf(admin.post(`/api/Moderation/users/${member.id}/warn`, { reason: 'Be kind' }));
    await dataOf(
      admin.post('/api/notification', { userId: member.id, type: 'General', title: 'A', message: 'B' }),
    );
    await dataOf(admin.post(`/api/admin/users/${member.id}/roles`, { role: 'Moderator' }));
    await dataOf(admin.put('/api/ApplicationSettings', { siteName: 'Meadow' }));
    await kith.settled();
    const acts = await dataOf(admin.get('/api/admin/audit?limit=5'));
    expect(acts.map(({ type, actor, member, note }) => [type, actor.id, member?.id, note])).to.deep.equal([
      ['ApplicationSettingsChanged', admin.id, undefined, null],
      ['RoleGranted', admin.id, member.id, null],
      ['NotificationCreated', admin.id, member.id, null],
      ['ModeratorActed', admin.id, member.id, 'Be kind'],
      ['ImpersonationStarted', admin.id, member.id, 'A ticket'],
    ]);
  });
});
