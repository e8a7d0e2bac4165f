import { expect } from 'chai';
import { block, comment, follow, like, notificationsOf, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { useService } from '../support/service.ts';

const ofType =
  (wanted) =>
  ({ type }) =>
    type === wanted;

describe('the notification hub', () => {
  const kith = useService();

  it('tells every connection of the recipient, on both paths, and nobody else', async () => {
    const [star, fan] = await kith.members('star', 'fan');
    const [one, other, fans] = await Promise.all([
      connect(star),
      connect(star, '/notificationHub'),
      connect(fan),
    ]);
    await follow(fan, star);
    const told = await one.heard('ReceiveNotification');
    expect(await other.heard('ReceiveNotification')).to.deep.equal(told);
    expect(await notificationsOf(star)).to.deep.equal([told]);

    await follow(star, fan);
    await fans.heard('ReceiveNotification', ({ userId }) => userId === fan.id);
    expect(fans.all('ReceiveNotification')).to.have.length(1);
  });

  it('follows each change with the unread count', async () => {
    const [star, ...fans] = await kith.members('star', ...Array(5).fill('fan'));
    await Promise.all(fans.map((fan) => follow(fan, star)));
    await kith.settled();
    const [seen, deleted, dismissed] = await notificationsOf(star);
    const hub = await connect(star);
    async function expectNews(change, ...news) {
      hub.received.length = 0;
      await dataOf(change());
      await eventually(() =>
        expect(hub.received.map(({ name, argument }) => [name, argument])).to.deep.equal(news),
      );
    }
    const count = (unread) => ['NotificationCountUpdated', unread];

    await expectNews(
      () => star.put(`/api/notifications/${seen.id}/read`),
      ['NotificationRead', seen.id],
      count(4),
    );
    await expectNews(
      () => star.delete(`/api/notification/${deleted.id}`),
      ['NotificationDeleted', deleted.id],
      count(3),
    );
    await expectNews(
      () => star.put(`/api/notification/${dismissed.id}/dismiss`, dismissed.rowVersion),
      count(2),
    );
    await expectNews(
      () => star.put('/api/notification/mark-all-read'),
      ['NotificationBatchRead', 2],
      count(0),
    );
  });

  it('gives the new count to one who mutes or blocks, and nothing to the other', async () => {
    const [star, fan] = await kith.members('star', 'fan');
    await follow(fan, star);
    await kith.settled();
    const [hub, fansHub] = await Promise.all([connect(star), connect(fan)]);
    const counts = () => hub.received.map(({ argument }) => argument);
    const mute = `/api/Mute/users/${fan.id}`;
    const acts = [() => dataOf(star.post(mute, {})), () => dataOf(star.delete(mute)), () => block(star, fan)];
    for (const [index, act] of acts.entries()) {
      await act();
      await eventually(() => expect(counts()).to.deep.equal([0, 1, 0].slice(0, index + 1)));
    }
    await kith.settled();
    expect(fansHub.received).to.deep.equal([]);
  });

  it('does not announce a notification that has expired already', async () => {
    const [admin, member] = await Promise.all([kith.staff(), kith.member()]);
    const hub = await connect(member);
    const send = (title, expiresAt) =>
      dataOf(
        admin.post('/api/notification', {
          userId: member.id,
          type: 'General',
          title,
          message: 'Hi',
          expiresAt,
        }),
      );
    await send('Old', '2000-01-01');
    await send('New');
    await hub.heard('ReceiveNotification', ({ title }) => title === 'New');
    expect(hub.all('ReceiveNotification')).to.have.length(1);
  });
});

describe('the notification hub, when the database cuts its connections', () => {
  const kith = useService({}, { expectErrors: true });

  it('still tells the author of a like, once', async () => {
    const [author, fan] = await kith.members('author', 'fan');
    const post = await write(author);
    const hub = await connect(author);
    const cut = await kith.sql(`select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()`);
    expect(cut).not.to.have.length(0);

    await eventually(() => like(fan, post));
    await hub.heard('ReceiveNotification', ofType('PostLiked'));
    await comment(fan, post);
    await hub.heard('ReceiveNotification', ofType('PostCommented'));
    expect(hub.all('ReceiveNotification').filter(ofType('PostLiked'))).to.have.length(1);
  });
});
