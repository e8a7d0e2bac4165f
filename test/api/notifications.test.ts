import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { HOUR } from '../../src/platform/clock.ts';
import { block, idsOf, notificationsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

const TYPES_BY_PRIORITY = {
  Urgent: 'SecurityAlert',
  High: 'FriendRequest PostMentioned PostTagged DirectMessage GroupInvite EventInvite EventCancelled SystemAnnouncement',
  Normal: `FriendAccepted FriendRemoved PostLiked PostCommented PostShared StoryReacted GroupMessage UserFollowed
    GroupJoined GroupPostCreated GroupRoleChanged EventReminder EventUpdated Birthday FriendBirthday Anniversary
    AccountUpdated FirstPost PopularPost MilestoneReached General`,
  Low: 'FriendDeclined PostReady StoryReady StoryViewed UserUnfollowed GroupLeft',
};

const read = (member, rest) => dataOf(member.get(`/api/notification/${rest}`));

describe('notifications in an inbox', () => {
  const kith = useService({}, { welcomesStrangers: true });

  let admin, member;
  before(async () => {
    admin = await kith.staff();
  });
  beforeEach(async () => {
    member = await kith.member();
  });
  const create = (fields, sender = admin) =>
    sender.post('/api/notification', {
      userId: member.id,
      type: 'General',
      title: 'Hi',
      message: 'Hello',
      ...fields,
    });
  const send = (fields) => dataOf(create(fields));
  const mark = ({ id, rowVersion }, status, by = member) =>
    by.put('/api/notification/mark-status', { id, status, rowVersion });
  const listed = async (query) => idsOf(await notificationsOf(member, query));

  it('are sorted, filtered and counted by the priority of their type', async () => {
    const kinds = Object.entries(TYPES_BY_PRIORITY).flatMap(([priority, types]) =>
      types.split(/\s+/).map((type) => [type, priority]),
    );
    for (const [type] of kinds.toReversed()) await send({ type });
    expect((await notificationsOf(member)).map(({ type, priority }) => [type, priority])).to.deep.equal(
      kinds,
    );
    expect(await listed('priority=low')).to.have.length(6);
    expect(await read(member, 'unread-count')).to.deep.equal({
      unreadCount: 36,
      highPriorityCount: 8,
      urgentCount: 1,
    });
    const stats = await read(member, 'stats');
    expect(stats.byPriority).to.deep.equal({ Low: 6, Normal: 21, High: 8, Urgent: 1 });
    expect(stats.byType.Other).to.equal(26);
  });

  it('are sent by admins only, with wording of their own', async () => {
    const fields = {
      title: 'Title',
      actionUrl: '/x',
      metadata: { a: [1] },
      isPersistent: true,
      senderId: admin.id,
    };
    expect(await send({ ...fields, actionData: { a: 1 } })).to.deep.include({
      ...fields,
      actionData: '{"a":1}',
    });
    expect(await statusOf(create({}, member))).to.equal(403);
    expect(await statusOf(create({ userId: randomUUID() }))).to.equal(404);
  });

  it('are refused, not stored unseen or unreadable', async () => {
    const blocked = await kith.member('blocked');
    await block(member, blocked);
    for (const wrong of [
      { senderId: blocked.id },
      { senderId: randomUUID() },
      { actionData: 'not JSON' },
      { actionData: '[]' },
    ])
      expect((await create(wrong)).error?.details, JSON.stringify(wrong)).to.have.keys(Object.keys(wrong));
    expect(await send({ actionData: '{"a": 1}' })).to.include({ actionData: '{"a": 1}' });
  });

  it('change status only with the current rowVersion', async () => {
    const fresh = await send();
    const seen = await dataOf(mark(fresh, 'Read'));
    expect(seen.readAt).to.be.a('string');
    expect(await statusOf(mark(fresh, 'Archived'))).to.equal(409);
    expect(await statusOf(member.put(`/api/notification/${fresh.id}/dismiss`, fresh.rowVersion))).to.equal(
      409,
    );
    const unread = await dataOf(mark(seen, 'unread'));
    expect(unread).to.include({ status: 'Unread', readAt: null });
    const rivals = await Promise.all(['Read', 'Archived'].map((status) => statusOf(mark(unread, status))));
    expect(rivals).to.have.members([200, 409]);
  });

  it('leave the list when dismissed or archived, but stay in the statistics', async () => {
    const [dismissed, archived, seen, unread] = [await send(), await send(), await send(), await send()];
    await dataOf(member.put(`/api/notification/${dismissed.id}/dismiss`, dismissed.rowVersion));
    await dataOf(member.put(`/api/notification/${archived.id}/archive`, archived.rowVersion));
    await dataOf(mark(seen, 'Read'));
    expect(await listed('')).to.deep.equal([unread.id, seen.id]);
    expect([await listed('status=Dismissed'), await listed('status=Archived')]).to.deep.equal([
      [dismissed.id],
      [archived.id],
    ]);
    expect(await read(member, `stats?toDate=${unread.createdAt.slice(0, 10)}`)).to.deep.include({
      totalNotifications: 4,
      unreadCount: 1,
      readCount: 1,
      dismissedCount: 1,
      archivedCount: 1,
      byType: { General: 4, Other: 0 },
    });
    expect(await read(member, 'stats?fromDate=2999-01-01')).to.include({ totalNotifications: 0 });
  });

  it('do not exist for anyone else, an admin included', async () => {
    const own = await send();
    const address = `/api/notification/${own.id}`;
    const calls = [
      admin.get(address),
      admin.delete(address),
      admin.put(`${address}/archive`, own.rowVersion),
      mark(own, 'Read', admin),
      admin.put(`/api/notifications/${own.id}/read`),
    ];
    expect(await Promise.all(calls.map(statusOf))).to.deep.equal(Array(5).fill(404));
    expect(await read(member, own.id)).to.deep.equal(own);
  });

  it('answer on the short paths too', async () => {
    const [one, two] = [await send(), await send()];
    expect(await dataOf(member.put(`/api/notifications/${one.id}/read`))).to.include({ status: 'Read' });
    expect((await member.get('/api/notifications?unreadOnly=true')).body).to.deep.nested.include({
      data: [two],
      'pagination.total': 1,
    });
    expect(await dataOf(member.put('/api/notifications/read-all'))).to.deep.equal({ updatedCount: 1 });
    expect(await statusOf(member.delete(`/api/notifications/${one.id}`))).to.equal(204);
    expect(await statusOf(member.delete(`/api/notification/${one.id}`))).to.equal(404);
  });

  it('expire by the clock alone', async () => {
    const [lasting, brief] = [await send(), await send({ expiresAt: new Date(+kith.clock.now() + HOUR) })];
    expect(await listed('')).to.have.length(2);
    kith.clock.advance(HOUR);
    expect([await listed(''), await listed('includeExpired=true')]).to.deep.equal([
      [lasting.id],
      [brief.id, lasting.id],
    ]);
    expect(await read(member, 'unread-count')).to.include({ unreadCount: 1 });
    expect(await read(member, 'unread-count?includeExpired=true')).to.include({ unreadCount: 2 });
    for (const query of ['', '?includeExpired=true'])
      expect(await dataOf(member.put(`/api/notification/mark-all-read${query}`))).to.deep.equal({
        updatedCount: 1,
      });
  });

  it('are marked read several at a time', async () => {
    const [first, second] = [await send(), await send(), await send()];
    const marking = member.put('/api/notification/mark-all-read', {
      notificationIds: [first.id, second.id],
    });
    expect(await dataOf(marking)).to.deep.equal({ updatedCount: 2 });
    expect(await read(member, 'unread-count')).to.include({ unreadCount: 1 });
  });

  for (const sortOrder of ['desc', 'asc']) {
    it(`page by cursor (${sortOrder}) across priorities, undisturbed by new ones`, async () => {
      for (const type of ['General', 'PostReady', 'GroupInvite', 'General']) await send({ type });
      const query = `sortOrder=${sortOrder}`;
      const order = await listed(query);
      const first = await read(member, `paged?pageSize=2&${query}`);
      await send({ type: 'SecurityAlert' });
      const second = await read(member, `paged?pageSize=2&${query}&cursor=${first.nextCursor}`);
      expect(idsOf([...first.items, ...second.items])).to.deep.equal(order);
      expect(second).to.include({ nextCursor: null, totalCount: 5 });
    });
  }

  it('are caught up on with changedSince, deletions too', async () => {
    const [, deleted, archived] = [await send(), await send(), await send()];
    const { changedSince } = await read(member, 'paged');
    await dataOf(mark(archived, 'Archived'));
    await dataOf(member.delete(`/api/notification/${deleted.id}`));
    const added = await send();

    const first = await read(member, `paged?pageSize=2&changedSince=${changedSince}`);
    expect(first).to.deep.nested.include({
      'items[0].status': 'Archived',
      'items[1]': { id: deleted.id, isDeleted: true },
      hasNext: true,
    });
    const second = await read(member, `paged?pageSize=2&changedSince=${first.changedSince}`);
    expect(second).to.deep.include({ items: [added], hasNext: false });
    expect(await listed(`changedSince=${second.changedSince}`)).to.deep.equal([]);
  });

  it('have preferences, of which a change touches only those sent', async () => {
    const before = await dataOf(member.get('/api/Notification'));
    expect(before).to.include({ pushNotifications: true, quietHoursEnabled: false, timeZone: 'UTC' });
    await dataOf(
      member.put('/api/Notification/settings', { quietHoursStart: '9:30', timeZone: 'Asia/Kolkata' }),
    );
    expect(
      await dataOf(member.put('/api/Notification', { pushNotifications: false, timeZone: null })),
    ).to.deep.equal({
      ...before,
      quietHoursStart: '09:30',
      timeZone: 'Asia/Kolkata',
      pushNotifications: false,
    });
    const { error } = await member.put('/api/Notification', { quietHoursEnd: '24:00', timeZone: 'Mars' });
    expect(error.details).to.have.keys('quietHoursEnd', 'timeZone');
  });
});
