import { expect } from 'chai';
import { devicesOf as storedDevices } from '../../src/vault/push-devices.ts';
import { follow, idsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { purge } from '../support/out-of-sight.ts';
import { startPushService } from '../support/push.ts';
import { useService } from '../support/service.ts';
import { devicesOf, prefer, typesPushedTo, usePushService } from './support.ts';

describe('push devices', () => {
  const { service, outside, newBrowser, browserOf, phoneOf } = usePushService();

  it('register once, under any spelling of the route and the body', async () => {
    const ada = await service.member();
    const { publicKey } = await dataOf(ada.get('/api/PushSubscription/vapid-public-key'));
    const browser = outside.web.subscribe(publicKey);
    const { endpoint, p256dh, auth } = browser.subscription;
    const padded = Buffer.from(auth, 'base64url').toString('base64');
    const answers = [
      await ada.post('/api/push-subscriptions', browser.subscription),
      await ada.post('/api/PushSubscription', {
        endpoint: ` ${endpoint.replace('https', 'HTTPS')}\n`,
        p256dh,
        auth,
      }),
      await ada.post('/api/notifications/push/subscribe', {
        endpoint,
        expirationTime: null,
        keys: { p256dh, auth: padded },
      }),
    ];
    expect(answers.map(({ status }) => status)).to.deep.equal([201, 200, 200]);
    expect(idsOf(await devicesOf(ada))).to.deep.equal([answers[0].data.id]);
    expect(await dataOf(ada.post('/api/PushSubscription/test'))).to.include({ sent: 1, failed: 0 });
    expect(typesPushedTo(browser)).to.deep.equal(['Test']);
  });

  it('are refused with the field that is wrong', async () => {
    const ada = await service.member();
    const { subscription } = newBrowser();
    const wrong = [
      ['endpoint', subscription.endpoint.replace('https', 'http')],
      ['endpoint', subscription.endpoint.replace('//', '//name:word@')],
      ['endpoint', 'not an address'],
      ['p256dh', subscription.auth],
      ['auth', 'short'],
      ['auth', null],
    ];
    for (const [field, value] of wrong) {
      const { status, error } = await ada.post('/api/push-subscriptions', {
        ...subscription,
        [field]: value,
      });
      expect([status, Object.keys(error.details)], `${field}: ${value}`).to.deep.equal([400, [field]]);
    }
    expect(await statusOf(ada.post('/api/push-subscriptions', [1]))).to.equal(400);
    expect(await statusOf(ada.post('/api/push-subscriptions/expo', { token: 'nonsense' }))).to.equal(400);
    expect(await statusOf(ada.delete('/api/push-subscriptions'))).to.equal(400);
    expect(await statusOf(service.anonymous.post('/api/push-subscriptions', subscription))).to.equal(401);
    expect(await devicesOf(ada)).to.deep.equal([]);
  });

  it('can be removed by their owner alone', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    const [{ subscription }, { token }] = [await browserOf(ada), await phoneOf(ada)];
    const { endpoint } = subscription;
    expect(await statusOf(bo.delete('/api/push-subscriptions', { endpoint }))).to.equal(204);
    expect(await devicesOf(ada)).to.have.length(2);
    await dataOf(ada.delete(`/api/PushSubscription?${new URLSearchParams({ endpoint })}`));
    expect((await devicesOf(ada)).map(({ kind }) => kind)).to.deep.equal(['expo']);
    await dataOf(ada.delete('/api/push-subscriptions', { token }));
    expect(await devicesOf(ada)).to.deep.equal([]);
  });

  it('go with the session that registered them, and no other', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    const atWork = await service.logIn(ada);
    const [home, work] = [await browserOf(ada), await browserOf(atWork)];
    expect((await devicesOf(ada)).map((device) => device.isCurrentSession)).to.deep.equal([false, true]);
    await dataOf(atWork.post('/api/Authentication/logout'));
    await follow(bo, ada);
    await service.settled();
    expect([typesPushedTo(home), typesPushedTo(work)]).to.deep.equal([['UserFollowed'], []]);
  });

  it('get nothing once their session has expired', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    const browser = await browserOf(ada);
    await service.sql(
      `update vault_sessions set expires_at = now() - interval '1 second' where member_id = $1`,
      [ada.id],
    );
    await follow(bo, ada);
    await service.settled();
    expect(browser.received).to.deep.equal([]);
  });

  it('belong to whoever registered them last', async () => {
    const [ada, bo, cy] = await service.members('ada', 'bo', 'cy');
    const browser = await browserOf(bo, await browserOf(ada));
    await follow(cy, ada);
    await service.settled();
    expect(browser.received).to.deep.equal([]);
    expect(await devicesOf(ada)).to.deep.equal([]);
    await follow(cy, bo);
    await service.settled();
    expect(typesPushedTo(browser)).to.deep.equal(['UserFollowed']);
  });

  it('are ten at most, the oldest making way', async () => {
    const ada = await service.member();
    await browserOf(ada);
    await Promise.all(Array.from({ length: 14 }, () => phoneOf(ada)));
    expect((await devicesOf(ada)).map(({ kind }) => kind)).to.deep.equal(Array(10).fill('expo'));
  });

  it("are stored encrypted, and cannot be read once the member's key is gone", async () => {
    const ada = await service.member();
    const [{ subscription }, { token }] = [await browserOf(ada), await phoneOf(ada)];
    const rows = await service.sql('select * from vault_push_devices where member_id = $1', [ada.id]);
    const stored = rows.flatMap(Object.values).join();
    expect(rows).to.have.length(2);
    for (const secret of [token, ...Object.values(subscription)]) expect(stored).not.to.include(secret);

    await purge(service, ada);
    expect(await storedDevices(service.services.vault, ada.id, service.clock.now())).to.deep.equal([]);
  });

  it('are each reported on by the test push, whatever the preferences', async () => {
    const ada = await service.member();
    expect(await dataOf(ada.post('/api/push-subscriptions/test'))).to.deep.equal({
      sent: 0,
      failed: 0,
      devices: [],
    });
    await prefer(ada, { pushNotifications: false });
    await browserOf(ada);
    (await browserOf(ada)).unsubscribe();
    await browserOf(ada, outside.web.subscribe('another key'));
    await phoneOf(ada);
    await phoneOf(ada, { ticketError: 'MessageRateExceeded' });

    const { sent, failed, devices } = await dataOf(ada.post('/api/push-subscriptions/test'));
    expect([sent, failed]).to.deep.equal([2, 3]);
    expect(devices.map(({ kind, status, reason }) => [kind, status, reason])).to.deep.equal([
      ['expo', 'retry', 'Expo reported MessageRateExceeded'],
      ['expo', 'queued', null],
      ['browser', 'failed', 'The push service answered 403'],
      ['browser', 'gone', null],
      ['browser', 'delivered', null],
    ]);
    expect(await devicesOf(ada)).to.have.length(4);
  });

  it('take ten test pushes a minute', async () => {
    const ada = await service.member();
    const statuses = await Promise.all(
      Array.from({ length: 11 }, () => statusOf(ada.post('/api/push-subscriptions/test'))),
    );
    expect(statuses.sort()).to.deep.equal([...Array(10).fill(200), 429]);
  });
});

describe('a push endpoint on a private network', () => {
  const service = useService();

  it('is refused unless the operator allows it', async () => {
    const web = await startPushService();
    try {
      const ada = await service.member();
      const { status, error } = await ada.post('/api/push-subscriptions', web.subscribe('any').subscription);
      expect([status, error.message]).to.deep.equal([
        400,
        'endpoint: The address leads to a private network.',
      ]);
      expect(web.connections()).to.equal(0);
    } finally {
      await web.stop();
    }
  });
});
