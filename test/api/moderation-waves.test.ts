import { expect } from 'chai';
import pMap from 'p-map';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Profile from '../../src/domain/accounts/profile.ts';
import { DAY } from '../../src/platform/clock.ts';
import { befriend, comment, like, notificationsOf, write } from '../support/actions.ts';
import { tell } from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { groupOf, groupPath } from '../support/groups.ts';
import { useService } from '../support/service.ts';

const DEFAULTS = {
  NEWCOMER_HOURS: '',
  VERIFICATION_MAIL: '',
  RATE_LIMIT_USER: '',
  RATE_LIMIT_ANONYMOUS: '',
  RATE_LIMIT_LOGIN: '',
};

describe('newcomers, under the default settings', () => {
  const kith = useService(DEFAULTS);
  let admin;
  let moderator;
  before(async () => {
    [admin, moderator] = [await kith.staff(), await kith.staff('Moderator')];
  });
  beforeEach(() => kith.clock.advance(3 * DAY));

  const many = (size, work) => pMap([...Array(size).keys()], work, { concurrency: 25 });
  const from = (address) => ({ 'x-forwarded-for': address });
  const post = (member, caption) => member.post(`/api/Post/users/${member.id}`, { caption });
  const alerts = () => dataOf(moderator.get('/api/Moderation/alerts'));
  const trends = async () => (await dataOf(admin.get('/api/Hashtags/trending'))).map(({ tag }) => tag);
  const decide = (staff, { id }, action) =>
    staff.post(`/api/Moderation/alerts/${id}/action`, { action, reason: 'Spam' });

  /** Each account does all that it can, whatever is refused. Gives the ids of the posts that were taken. */
  async function attack(target, bait, size, account) {
    const posted = await many(size, async (n) => {
      const { email, address, link } = account(n);
      const spammer = await kith.member('spam', email && { email }, from(address));
      const { data } = await post(spammer, `Offer ${n} ${link} #deals @${target.username}`);
      await spammer.post(`/api/Post/${bait.id}/reactions`, { type: 'Love' });
      await spammer.post(`/api/Post/${bait.id}/share`, {});
      await spammer.post('/api/Comment', { postId: bait.id, content: `Look ${n}` });
      await spammer.post('/api/Friendship/send-request', { toUserId: target.id });
      await spammer.post('/api/Chat/messages', { recipientId: target.id, content: `Hi ${n}` });
      return data?.id ?? [];
    });
    await kith.settled();
    return posted.flat();
  }

  async function tracesOn(target, { id }) {
    const { commentsCount, sharesCount } = await dataOf(target.get(`/api/Post/${id}`));
    const { reactionCounts } = await dataOf(target.get(`/api/Post/${id}/statistics`));
    const reactions = Object.values(reactionCounts).reduce((sum, count) => sum + count, 0);
    const listed = (await dataOf(target.get(`/api/Comment/post/${id}`))).length;
    return [commentsCount, listed, sharesCount, reactions];
  }

  it('stops a wave of a hundred, and gives the staff one case that removes it, undoably', async () => {
    const target = await kith.member('target');
    const bait = await write(target);
    const early = await kith.member('spam', { email: 'spam+first@example.com' });
    await comment(early, bait);
    await like(early, bait);
    await dataOf(early.post(`/api/Post/${bait.id}/share`, {}));
    const posted = await attack(target, bait, 100, (n) => ({
      email: `spam+${n}@example.com`,
      address: '203.0.113.7',
      link: 'https://deals.example/buy',
    }));
    expect(posted.length).to.be.at.most(10);
    expect((await notificationsOf(target)).length).to.be.at.most(20);
    expect(await trends()).to.deep.equal([]);
    const [wave, ...others] = await alerts();
    expect([wave.targetType, wave.wave.size, others]).to.deep.equal(['Wave', 101, []]);

    const before = await tracesOn(target, bait);
    expect(Math.min(...before)).to.be.above(0);
    expect((await dataOf(decide(moderator, wave, 'suspend'))).wave.suspended).to.equal(101);
    expect([await tracesOn(target, bait), await alerts()]).to.deep.equal([[0, 0, 0, 0], []]);
    expect((await notificationsOf(target)).filter(({ sender }) => sender)).to.deep.equal([]);
    await dataOf(decide(moderator, wave, 'reinstate'));
    expect(await tracesOn(target, bait)).to.deep.equal(before);

    const found = await dataOf(moderator.get('/api/Moderation/users?address=203.0.113.0/24&limit=100'));
    const userIds = [early.id, ...found.map(({ id }) => id)];
    const bulk = (staff, action, ids = userIds) =>
      staff.post('/api/Moderation/bulk', { userIds: ids, action });
    expect(await dataOf(bulk(moderator, 'suspend', [...userIds, admin.id]))).to.include({ count: 101 });
    expect(await statusOf(bulk(moderator, 'erase'))).to.equal(403);
    await dataOf(bulk(admin, 'erase', [early.id]));
    await kith.settled();
    expect(await tracesOn(target, bait)).to.deep.equal([0, 0, 0, 0]);
  }).timeout(180_000);

  const DISGUISES = {
    'same-domain': (n) => ({ address: `192.0.2.${n}`, link: `s${n}.cheap.example/${n}` }),
    'links-from-one-address': (n) => ({ address: `2001:db8::${n + 1}`, link: `https://shop${n}.example` }),
  };
  for (const [sign, account] of Object.entries(DISGUISES)) {
    it(`knows a wave with separate mailboxes by the sign ${sign}, and can let it go`, async () => {
      const target = await kith.member('target');
      const posted = await attack(target, await write(target), 14, account);
      const [wave, ...others] = await alerts();
      expect([posted.length, wave.wave.size, wave.reasons, others]).to.deep.equal([10, 14, [sign], []]);
      expect((await notificationsOf(target)).length).to.be.at.most(20);
      expect(await trends()).to.deep.equal([]);
      await dataOf(decide(moderator, wave, 'dismiss'));
      expect(await dataOf(moderator.get('/api/Moderation/users?status=Held'))).to.deep.equal([]);
      const next = await kith.member('next', {}, from(account(20).address));
      expect(await statusOf(post(next, account(20).link))).to.equal(201);
    });
  }

  it('knows a wave with no link and varied texts by whom it goes at, and recommends none of it', async () => {
    const target = await kith.member('target');
    const bait = await write(target, 'Which?', { poll: { options: ['This', 'That'] } });
    const posted = [];
    for (let n = 0; n < 12; n++)
      posted.push(
        ...(await attack(target, bait, 1, () => ({ address: '192.0.2.200', link: `number ${n}` }))),
      );
    const [wave, ...others] = await alerts();
    expect([posted.length, wave.wave.size, wave.reasons, others]).to.deep.equal([9, 12, ['same-target'], []]);
    const recommended = await dataOf(target.get('/api/recommendations/content?limit=100'));
    expect(recommended.filter(({ id }) => posted.includes(id))).to.deep.equal([]);

    const held = await kith.logIn({
      email: `${wave.wave.members[0].username}@example.com`,
      password: target.password,
    });
    const group = await groupOf(target, [], { privacy: 'Public' });
    const attempts = [
      held.post(`/api/Post/${bait.id}/votes`, { choices: [0] }),
      held.post(groupPath(group, '/join')),
    ];
    expect(await Promise.all(attempts.map(statusOf))).to.deep.equal([403, 403]);
    await dataOf(decide(moderator, wave, 'dismiss'));
  });

  it('counts a link in a story, a group or an event, and dots at Gmail, and lets no invitation flood anyone', async () => {
    const target = await kith.member('target');
    const group = await groupOf(target, [], { privacy: 'Public' });
    const plan = (member, title) =>
      member.post('/api/Events', { title, startsAt: '2090-01-01', visibility: 'Public' });
    const spammers = await many(12, async (n) => {
      const spammer = await kith.member('spam', {}, from(`198.18.0.${n}`));
      const { id } = await dataOf(plan(spammer, `Party ${n}`));
      await dataOf(spammer.post(`/api/Events/${id}/invitations`, { userIds: [target.id] }));
      await kith.settled();
      await dataOf(spammer.post(`/api/Events/${id}/cancel`));
      await dataOf(spammer.post(groupPath(group, '/join')));
      return spammer;
    });
    const ways = [
      (member, content) => member.post(`/api/Story/users/${member.id}`, { content, privacy: 'Public' }),
      (member, caption) => member.post(`/api/Post/users/${member.id}`, { caption, groupId: group.id }),
      (member, name) => member.post('/api/Groups', { name }),
      plan,
    ];
    const statuses = await many(12, (n) => statusOf(ways[n % 4](spammers[n], `https://pills.example/${n}`)));
    expect(statuses.filter((status) => status === 201)).to.have.length(10);
    await many(11, (n) =>
      kith.member('spam', { email: `${'abcdefghijkl'.replace(RegExp(`.{${n + 1}}`), '$&.')}@GMail.com` }),
    );
    await kith.settled();
    const [wave, ...others] = await alerts();
    expect([wave.wave.size, wave.reasons, others]).to.deep.equal([23, ['same-domain', 'same-mailbox'], []]);
    expect((await notificationsOf(target)).length).to.be.at.most(20);
    await dataOf(decide(moderator, wave, 'suspend'));
  });

  it('holds no friends who pass one link round, and asks the eleventh to wait unless they are verified', async () => {
    const students = await many(12, () => kith.member('student'));
    await befriend(...students);
    const share = (member) => post(member, 'Our timetable: https://campus.example/timetable');
    expect(await many(10, (n) => statusOf(share(students[n])))).to.deep.equal(Array(10).fill(201));
    const { id } = students[11];
    await execute(newCommand(kith.services, id), Profile.stream(id), (member) =>
      Profile.verifyEmail(member, id),
    );
    const later = [share(students[10]), post(students[10], 'Hello'), share(students[11])];
    expect([await Promise.all(later.map(statusOf)), await alerts()]).to.deep.equal([[429, 201, 201], []]);
  });

  it('lets a hundred honest people at one address notice nothing', async () => {
    const students = await many(100, (n) =>
      kith.member('student', { email: `student${n}@campus.example` }, from('198.51.100.1')),
    );
    const next = (n, step) => students[(n + step) % students.length];
    await many(100, (n) => befriend(students[n], next(n, 1), next(n, 2)));
    await many(100, async (n) => {
      const link = n % 5 === 0 ? `https://campus.example/clubs/${n}` : '';
      const made = await write(
        students[n],
        `Hello everyone, it is good to be here at last! #freshers ${link}`,
      );
      await comment(next(n, 10), made, 'Welcome, and see you at the library this afternoon!');
      await tell(next(n, 20), students[n], 'Are you in my seminar?');
    });
    await kith.settled();
    expect([await alerts(), await trends()]).to.deep.equal([[], ['freshers']]);
    const types = (await notificationsOf(students[50])).map(({ type }) => type);
    expect(types).to.include.members(['FriendRequest', 'FriendAccepted', 'PostCommented', 'DirectMessage']);
  }).timeout(180_000);

  it("limits one newcomer's links to strangers, but not to friends, and not after a day", async () => {
    const [member, friend] = await kith.members('member', 'friend');
    await befriend(member, friend);
    for (let n = 0; n < 5; n++) await write(member, `https://example.org/${n}`);
    const { status, error } = await post(member, 'www.example.org');
    expect([status, error.message]).to.satisfy(
      ([code, text]) => code === 429 && text.includes('5 links a day'),
    );
    await tell(member, friend, 'https://example.org/private');
    await write(member, 'No link.Only a missing space');
    kith.clock.advance(DAY);
    await write(member, 'www.example.org');
  });
});
