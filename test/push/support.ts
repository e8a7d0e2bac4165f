import { expect } from 'chai';
import { MINUTE } from '../../src/platform/clock.ts';
import { presenceOf } from '../../src/platform/cluster/presence.ts';
import { startConversation } from '../support/chat.ts';
import { dataOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { startExpo, startPushService } from '../support/push.ts';
import { useService } from '../support/service.ts';

/** The service, with a Web Push service and an Expo of its own on loopback. */
export function usePushService() {
  const outside = {};
  const service = useService(
    async () => {
      outside.web = await startPushService();
      outside.expo = await startExpo();
      return {
        OUTBOUND_ALLOW_PRIVATE: 'true',
        OUTBOUND_CA: outside.web.ca,
        EXPO_BASE_URL: outside.expo.baseUrl,
      };
    },
    { welcomesStrangers: true },
  );
  after(() => Promise.all([outside.web.stop(), outside.expo.stop()]));

  const newBrowser = () => outside.web.subscribe(service.services.push.browser.publicKey);

  async function browserOf(member, browser = newBrowser()) {
    await dataOf(member.post('/api/push-subscriptions', browser.subscription));
    return browser;
  }

  async function phoneOf(member, options) {
    const phone = outside.expo.install(options);
    await dataOf(member.post('/api/push-subscriptions/expo', { token: phone.token }));
    return phone;
  }

  return { service, outside, newBrowser, browserOf, phoneOf };
}

export const devicesOf = (member) => dataOf(member.get('/api/push-subscriptions'));
export const typesPushedTo = ({ received }) => received.map((push) => (push.payload ?? push).data.type);
export const prefer = (member, changes) => dataOf(member.put('/api/Notification/settings', changes));

export const announce = (admin, member, type, fields) =>
  dataOf(
    admin.post('/api/notification', { userId: member.id, type, title: type, message: 'News', ...fields }),
  );

/** Quiet from half an hour ago until half an hour from now, by the clock in Kolkata. */
export function beQuiet(service, member) {
  const kolkataIn = (minutes) =>
    new Date(service.clock.now().getTime() + (330 + minutes) * MINUTE).toISOString().slice(11, 16);
  return prefer(member, {
    timeZone: 'Asia/Kolkata',
    quietHoursEnabled: true,
    quietHoursStart: kolkataIn(-30),
    quietHoursEnd: kolkataIn(30),
  });
}

export const untilForeground = (service, member, expected) =>
  eventually(async () =>
    expect((await presenceOf(service.services.db, member.id)).inForeground).to.equal(expected),
  );

export async function openChat(service, member) {
  const hub = await connect(member, '/hubs/chat');
  await untilForeground(service, member, true);
  return hub;
}

export const waitingJobs = (service, name) =>
  service.sql(
    `select payload, extract(epoch from run_at - now())::float as seconds from graphile_worker._private_jobs
    where task_id = (select id from graphile_worker._private_tasks where identifier = $1)`,
    [name],
  );

/** Brings forward the waiting jobs of one name, and leaves the others be. */
export async function runWaiting(service, name) {
  await service.sql(
    `update graphile_worker._private_jobs set run_at = now()
    where task_id = (select id from graphile_worker._private_tasks where identifier = $1)`,
    [name],
  );
  await service.sql(`select pg_notify('jobs:insert', '{"count":1}')`);
  await service.settled();
}

export const message = startConversation;
