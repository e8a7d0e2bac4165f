import { expect } from 'chai';
import { BATCH_SIZE, deliverBatch } from '../../src/commands/announcements.ts';
import { newCommand } from '../../src/commands/engine/command.ts';
import { block, idsOf, notificationsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { connect } from '../support/hubs.ts';
import { closeAccount, crowd, isErased } from '../support/members.ts';
import { marker, useService } from '../support/service.ts';

describe('announcements', () => {
  const service = useService();
  let admin, ann;
  before(async () => {
    [admin, ann] = [await service.staff(), await service.member('ann')];
  });

  const announce = (by = admin) =>
    dataOf(by.post('/api/Announcement', { title: marker(), message: `Back at <noon> ${marker()}` }));
  const history = () => dataOf(admin.get('/api/Announcement/history'));
  const inboxOf = async (member, { id }) =>
    (await notificationsOf(member)).filter(({ actionData }) => JSON.parse(actionData).announcementId === id);

  async function heard(member, announcement) {
    await service.settled();
    return inboxOf(member, announcement);
  }

  it('are for admins to make, list and delete', async () => {
    const { id } = await announce();
    const moderator = await service.staff('Moderator');
    const statuses = await Promise.all(
      [
        moderator.post('/api/Announcement', { title: 'Hi', message: 'All' }),
        moderator.get('/api/Announcement/history'),
        moderator.delete(`/api/Announcement/${id}`),
        admin.post('/api/Announcement', { title: ' ', message: 'All' }),
      ].map(statusOf),
    );
    expect(statuses).to.deep.equal([403, 403, 403, 400]);
  });

  it('reach those who are members at the time, blocked or not, on socket and in inbox', async () => {
    await block(ann, admin);
    const socket = await connect(ann);
    const announcement = await announce();
    const latecomer = await service.member('late');
    const { title, message } = announcement;

    await socket.heard('ReceiveNotification', (notification) => notification.title === title);
    const [notification, ...others] = await heard(ann, announcement);
    expect(notification).to.include({ type: 'SystemAnnouncement', priority: 'High', title, message });
    expect([others, await heard(latecomer, announcement)]).to.deep.equal([[], []]);
    const copies = `select from notifications where custom is not null or id in (select id from vault_keys)`;
    expect(await service.sql(copies)).to.deep.equal([]);
  });

  it("outlive their admin's account", async () => {
    const leaver = await service.staff();
    const announcement = await announce(leaver);
    await closeAccount(service, leaver);
    expect((await heard(ann, announcement))[0]).to.include({ message: announcement.message });
    expect((await history())[0]).to.include({ id: announcement.id, title: announcement.title });
  });

  it('are withdrawn from sockets and history, and erased, when deleted', async () => {
    const announcement = await announce();
    const [notification] = await heard(ann, announcement);
    const socket = await connect(ann);
    const address = `/api/Announcement/${announcement.id}`;

    expect([await statusOf(admin.delete(address)), await statusOf(admin.delete(address))]).to.deep.equal([
      204, 404,
    ]);
    await socket.heard('NotificationDeleted', (id) => id === notification.id);
    expect(idsOf(await history())).not.to.include(announcement.id);
    expect(await isErased(service, announcement.id)).to.equal(true);
    const [row] = await service.sql('select title, message from announcements where id = $1', [
      announcement.id,
    ]);
    expect(row).to.deep.equal({ title: '', message: '' });
  });

  it('leave every inbox with the answer to the deletion, before any job has run', async () => {
    const announcement = await announce();
    expect(await heard(ann, announcement)).to.have.length(1);
    await service.restart({}, ['api', 'projector']);
    try {
      await dataOf(admin.delete(`/api/Announcement/${announcement.id}`));
      expect(await inboxOf(ann, announcement)).to.deep.equal([]);
    } finally {
      await service.restart();
    }
  });

  it('carry on after an interruption, and reach nobody twice', async () => {
    await crowd(service, BATCH_SIZE);
    await service.settled();
    await service.restart({}, ['api', 'projector']);
    const { id } = await announce();
    const batch = () => deliverBatch(newCommand(service.services, undefined), id);
    expect(await batch()).to.equal(false);
    expect((await history())[0]).to.include({ recipientCount: BATCH_SIZE, deliveredAt: null });

    await service.restart();
    await service.settled();
    const standing = () =>
      service.sql(
        `select member_id from notifications where context ->> 'announcementId' = $1 and not deleted`,
        [id],
      );
    const everyone = idsOf(await service.sql('select id from members where not closed'));
    expect((await standing()).map((row) => row.member_id)).to.have.members(everyone);
    const [delivered] = await history();
    expect(delivered.recipientCount).to.equal(everyone.length);
    expect(delivered.deliveredAt).to.be.a('string');

    await dataOf(admin.delete(`/api/Announcement/${id}`));
    await service.settled();
    expect(await standing()).to.deep.equal([]);
  });
});
