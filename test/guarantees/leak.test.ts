import { expect } from 'chai';
import fc from 'fast-check';
import { TOPICS } from '../../src/domain/webhooks/webhook.ts';
import { noticesOf, tell } from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { closeHubs } from '../support/hubs.ts';
import { startExpo, startPushService } from '../support/push.ts';
import { marker, useService } from '../support/service.ts';
import { startSmtp } from '../support/smtp.ts';
import { MAY_SHOW, MUST_COUNT, MUST_NOT_LIST, MUST_SHOW } from './leak-expectations.ts';
import { EVERY_GROUP_CLAUSE } from './leak-groups-history.ts';
import { anyHistory, EVERY_CLAUSE, EVERY_CONTROL } from './leak-histories.ts';
import { startReceiver } from './leak-outside.ts';
import { readEverything, readRoutes } from './leak-reads.ts';
import { REJECTED_WORD } from './leak-steps.ts';
import { World } from './leak-world.ts';
import { runs, seed } from './runs.ts';

describe('no leak', function () {
  this.timeout(runs(240_000));
  const servers = {};
  const service = useService(
    async () => {
      Object.assign(servers, {
        web: await startPushService(),
        expo: await startExpo(),
        smtp: await startSmtp(),
      });
      servers.hook = await startReceiver();
      return {
        OUTBOUND_ALLOW_PRIVATE: 'true',
        OUTBOUND_CA: servers.web.ca,
        EXPO_BASE_URL: servers.expo.baseUrl,
        SMTP_URL: servers.smtp.url,
        MEDIA_URL_TTL_SECONDS: '1000000000',
        ContentModeration__RejectWords: REJECTED_WORD,
      };
    },
    { welcomesStrangers: true },
  );
  after(() => Promise.all(Object.values(servers).map((server) => server.stop())));

  let admin;
  before(async () => {
    admin = Object.assign(await service.staff(), { name: 'the admin', isStaff: true });
    await dataOf(admin.post('/api/webhooks', { url: servers.hook.url, events: TOPICS, secret: marker() }));
  });

  async function check(history) {
    const world = new World(service, servers, admin);
    try {
      await world.populate();
      for (const step of history) await world.play(step);
    } finally {
      await closeHubs();
    }
    await service.settled();
    const faults = await readEverything(world);
    expect(faults.length, `\n${faults.slice(0, 40).join('\n')}\n`).to.equal(0);
  }

  it('has expectations only of routes that exist', () => {
    const paths = readRoutes.map(({ path }) => path);
    expect(paths).to.include.members(
      Object.keys({ ...MUST_SHOW, ...MUST_NOT_LIST, ...MUST_COUNT, ...MAY_SHOW }),
    );
  });

  it('holds after a history that needs every clause of the audience rule', () => check(EVERY_CLAUSE));

  it('holds after a history that needs every control', () => check(EVERY_CONTROL));

  it('holds after a history of groups and events', () => check(EVERY_GROUP_CLAUSE));

  it(`holds after random histories (seed ${seed})`, () =>
    // A history takes seconds to play, so a failing one is shrunk only on request.
    fc.assert(fc.asyncProperty(anyHistory, check), {
      seed,
      numRuns: runs(1),
      endOnFailure: !process.env.KITH_SHRINK,
      includeErrorInReport: true,
    }));

  it("drops a message's notification with the answer to its unsending or hiding, with no worker", async () => {
    const [sender, other, reader] = await service.members('sender', 'other', 'reader');
    const moderator = await service.staff('Moderator');
    const [unsent, hidden] = [await tell(sender, reader), await tell(other, reader)];
    await service.settled();
    const notices = await noticesOf(reader, 'DirectMessage');
    expect(notices).to.have.length(2);
    await service.restart({}, ['api', 'projector']);

    await dataOf(sender.delete(`/api/Chat/messages/${unsent.id}`));
    const report = { targetType: 'Message', targetId: hidden.id, reason: 'Unkind' };
    const { id } = await dataOf(reader.post('/api/Moderation/report', report));
    await dataOf(moderator.post(`/api/Moderation/reports/${id}/action`, { action: 'hide' }));

    const left = await noticesOf(reader, 'DirectMessage');
    const { unreadCount } = await dataOf(reader.get('/api/notification/unread-count'));
    const singly = await Promise.all(
      notices.map((each) => statusOf(reader.get(`/api/notification/${each.id}`))),
    );
    await service.restart();
    expect({ left, unreadCount, singly }).to.deep.equal({ left: [], unreadCount: 0, singly: [404, 404] });
  });
});
