import { expect } from 'chai';
import { DAY, HOUR } from '../../src/platform/clock.ts';
import { befriend, block, follow, like, notificationsOf, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { connect } from '../support/hubs.ts';
import {
  announce,
  beQuiet,
  devicesOf,
  message,
  openChat,
  prefer,
  runWaiting,
  typesPushedTo,
  untilForeground,
  usePushService,
  waitingJobs,
} from './support.ts';

describe('push', () => {
  const { service, outside, browserOf, phoneOf } = usePushService();
  let admin;
  before(async () => {
    admin = await service.staff();
  });

  const call = (caller, callee) =>
    dataOf(caller.post('/api/Call', { recipientId: callee.id, type: 'video' }));

  async function settle(action) {
    const result = await action;
    await service.settled();
    return result;
  }

  it('carries a notification to browsers and phones alike', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    const post = await settle(write(ada));
    const [browser, phone] = [await browserOf(ada), await phoneOf(ada)];
    await settle(like(bo, post));

    const { id } = (await notificationsOf(ada)).find(({ type }) => type === 'PostLiked');
    const payload = {
      title: 'New reaction',
      body: 'bo Test reacted to your post.',
      data: {
        type: 'PostLiked',
        notificationId: id,
        senderId: bo.id,
        postId: post.id,
        actionUrl: `/posts/${post.id}`,
      },
    };
    expect(browser.received.map((push) => push.payload)).to.deep.equal([payload]);
    expect(browser.received[0].ttl).to.be.within(86_000, 86_400);
    expect(phone.received).to.have.length(1);
    expect(phone.received[0]).to.deep.include(payload);
  });

  it('costs no job for a member without a device', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    const post = await settle(write(ada));
    await service.sql(`
      create table public.pushes_queued (payload json);
      create function public.note_job() returns trigger language plpgsql as
        'begin insert into public.pushes_queued values (new.payload); return new; end';
      create trigger note_job before insert on graphile_worker._private_jobs
        for each row when (new.payload::text like '%${ada.id}%') execute function public.note_job()`);
    const queued = () => service.sql('select payload from public.pushes_queued');
    await settle(like(bo, post));
    expect(await queued()).to.deep.equal([]);

    await browserOf(ada);
    await settle(follow(bo, ada));
    const [{ payload }, ...others] = await queued();
    expect([Object.keys(payload.subject), others]).to.deep.equal([['memberId', 'notificationId'], []]);
  });

  it('is switched off by pushNotifications, for everything', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    const browser = await browserOf(ada);
    await prefer(ada, { pushNotifications: false });
    await settle(Promise.all([follow(bo, ada), announce(admin, ada, 'SecurityAlert'), call(bo, ada)]));
    expect(browser.received).to.deep.equal([]);
    expect(await notificationsOf(ada)).to.have.length(2);
  });

  it('lets only what is urgent, or ringing, through quiet hours', async () => {
    const [ada, bo, cy] = await service.members('ada', 'bo', 'cy');
    const browser = await browserOf(ada);
    await beQuiet(service, ada);
    await settle(Promise.all([follow(bo, ada), announce(admin, ada, 'SystemAnnouncement')]));
    await settle(announce(admin, ada, 'SecurityAlert'));
    const { id } = await settle(call(bo, ada));
    await settle(dataOf(ada.post(`/api/Call/${id}/decline`)));
    expect(typesPushedTo(browser)).to.deep.equal(['SecurityAlert', 'IncomingCall']);

    service.clock.advance(HOUR);
    await settle(follow(cy, ada));
    expect(typesPushedTo(browser).slice(2)).to.deep.equal(['UserFollowed']);
  });

  it('tells of a message only while no chat connection is in the foreground', async () => {
    const [ada, ...senders] = await service.members('ada', 'bo', 'cy', 'di', 'ed');
    await settle(befriend(ada, ...senders));
    const browser = await browserOf(ada);
    const isPushed = async (sender) => {
      await settle(message(sender, ada));
      return browser.received.some(({ payload }) => payload.data.senderId === sender.id);
    };
    await connect(ada, '/hubs/onlineusers');
    const [first, second] = [await openChat(service, ada), await openChat(service, ada)];
    await first.invoke('SetForeground', false);
    expect(await isPushed(senders[0]), 'one of two tabs hidden').to.equal(false);
    await second.invoke('SetForeground', false);
    expect(await isPushed(senders[1]), 'both hidden').to.equal(true);
    await first.invoke('SetForeground', true);
    expect(await isPushed(senders[2]), 'one shown again').to.equal(false);
    await first.stop();
    await untilForeground(service, ada, false);
    expect(await isPushed(senders[3]), 'that one closed').to.equal(true);
  });

  it('wakes a dozing phone for a group message', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    await befriend(ada, bo);
    const group = await settle(dataOf(bo.post('/api/Chat/groups', { name: 'Hikers', memberIds: [ada.id] })));
    const phone = await phoneOf(ada);
    await settle(dataOf(bo.post('/api/Chat/messages', { conversationId: group.id, content: 'Now?' })));
    expect(phone.received.map(({ data, priority }) => [data.type, priority])).to.deep.equal([
      ['GroupMessage', 'high'],
    ]);
  });

  it('rings for as long as the call does, unless the hub is doing so', async () => {
    const [ada, bo, cy, di] = await service.members('ada', 'bo', 'cy', 'di');
    const [away, looking] = [await browserOf(ada), await browserOf(cy)];
    await openChat(service, cy);
    const [{ id }] = await settle(Promise.all([call(bo, ada), call(di, cy), follow(di, cy)]));
    const [{ payload, ttl, urgency }] = away.received;
    expect(payload).to.include({ title: 'Incoming video call', body: 'bo Test is calling you.' });
    expect(payload.data).to.include({ callId: id, callerId: bo.id, callType: 'video' });
    expect([urgency, ttl <= 45]).to.deep.equal(['high', true]);
    expect(typesPushedTo(looking)).to.deep.equal(['UserFollowed']);
  });

  it('tries again, when told to, only the device that failed', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    const [browser, phone] = [await browserOf(ada), await phoneOf(ada)];
    outside.web.answerNext({ status: 429, headers: { 'retry-after': '600' } });
    await settle(follow(bo, ada));
    const [retry] = await waitingJobs(service, 'send-push');
    expect(retry.seconds).to.be.within(550, 600);
    expect(browser.received).to.have.length(0);
    await runWaiting(service, 'send-push');
    expect([browser.received.length, phone.received.length]).to.deep.equal([1, 1]);
  });

  const changes = {
    'the sender has been blocked': ({ ada, bo }) => block(ada, bo),
    'it has been read': ({ ada }) => dataOf(ada.put('/api/notification/mark-all-read', {})),
    'push has been switched off': ({ ada }) => prefer(ada, { pushNotifications: false }),
    'its kind has been switched off': ({ ada }) => prefer(ada, { friendRequestNotifications: false }),
    'the device has changed hands': ({ bo, browser }) => browserOf(bo, browser),
    'a day has passed': () => service.clock.advance(DAY),
  };
  for (const [what, change] of Object.entries(changes)) {
    it(`drops a waiting push if ${what}`, async () => {
      const [ada, bo] = await service.members('ada', 'bo');
      const browser = await browserOf(ada);
      outside.web.answerNext({ status: 503, headers: { 'retry-after': '600' } });
      await settle(dataOf(bo.post('/api/Friendship/send-request', { toUserId: ada.id })));
      const isAdas = ({ payload }) => payload.subject.memberId === ada.id;
      expect((await waitingJobs(service, 'send-push')).filter(isAdas)).to.have.length(1);
      await change({ ada, bo, browser });
      await runWaiting(service, 'send-push');
      expect(browser.received).to.deep.equal([]);
    });
  }

  it('gives up after six retries, and keeps the device', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    await phoneOf(ada, { ticketError: 'MessageRateExceeded' });
    const sentBefore = outside.expo.batches.length;
    await settle(follow(bo, ada));
    while ((await waitingJobs(service, 'send-push')).length > 0) await runWaiting(service, 'send-push');
    expect(outside.expo.batches.length - sentBefore).to.equal(7);
    expect(await devicesOf(ada)).to.have.length(1);
  });

  it('forgets devices that are gone, whether it learns so at once or from a receipt', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    (await browserOf(ada)).unsubscribe();
    (await phoneOf(ada)).uninstall();
    await phoneOf(ada, { receiptError: 'DeviceNotRegistered' });
    const reinstalled = await phoneOf(ada, { receiptError: 'DeviceNotRegistered' });
    const throttled = await phoneOf(ada, { receiptError: 'MessageRateExceeded' });
    await settle(follow(bo, ada));
    expect(await devicesOf(ada)).to.have.length(3);

    await dataOf(ada.post('/api/push-subscriptions/expo', { token: reinstalled.token }));
    throttled.receiptError = undefined;
    await runWaiting(service, 'check-push-receipts');
    expect(await devicesOf(ada)).to.have.length(2);
    await runWaiting(service, 'send-push');
    expect(typesPushedTo(throttled)).to.deep.equal(['UserFollowed']);
    await runWaiting(service, 'check-push-receipts');
  });

  it('asks for a missing receipt again for a day, without sending again', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    const phone = await phoneOf(ada);
    await settle(follow(bo, ada));
    outside.expo.answerNext({ json: { data: {} } }, { status: 503 });
    await runWaiting(service, 'check-push-receipts');
    expect(await waitingJobs(service, 'check-push-receipts')).to.have.length(1);
    service.clock.advance(DAY);
    await runWaiting(service, 'check-push-receipts');
    expect(await waitingJobs(service, 'check-push-receipts')).to.deep.equal([]);
    expect(phone.received).to.have.length(1);
  });
});
