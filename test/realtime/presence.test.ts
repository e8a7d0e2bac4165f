import { expect } from 'chai';
import sinon from 'sinon';
import WebSocket from 'ws';
import { sweepDeadNodes } from '../../src/commands/presence.ts';
import { MINUTE } from '../../src/platform/clock.ts';
import { presenceOf } from '../../src/platform/cluster/presence.ts';
import { chatPartnerIds } from '../../src/projections/chat/queries.ts';
import { message, openChat, untilForeground } from '../push/support.ts';
import { befriend, block } from '../support/actions.ts';
import { startCli } from '../support/cli.ts';
import { Client, dataOf } from '../support/client.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { closeHubs, connect } from '../support/hubs.ts';
import { useService } from '../support/service.ts';

const FRIENDS = '/hubs/onlineusers';
const PARTNERS = '/hubs/chat-online';

describe('presence', () => {
  const service = useService({}, { redis: true });
  afterEach(closeHubs);

  const about =
    ({ id }) =>
    (argument) =>
      argument === id;
  const newsOf = (hub, { id }) =>
    hub.received.filter(({ argument }) => argument === id).map(({ name }) => name);
  const asFriend = async (viewer, { id }) =>
    (await dataOf(viewer.get('/api/Friendship/friends'))).items.find((friend) => friend.id === id);
  const eventsOf = async ({ id }) =>
    (await service.services.store.readStream(`presence-${id}`)).map(({ type }) => type);
  const untilRecorded = (member, count) =>
    eventually(async () => expect(await eventsOf(member)).to.have.length(count));

  async function watch(member, path = FRIENDS) {
    const hub = await connect(member, path);
    await untilRecorded(member, 1);
    return hub;
  }

  /** Hubs keep the order of the log, so whatever was recorded earlier has arrived once this has. */
  async function drain(hub, watcher) {
    const last = await service.member('last');
    await befriend(watcher, last);
    await message(watcher, last);
    await connect(last, FRIENDS);
    await hub.heard('UserOnline', about(last));
  }

  it('is announced once for several tabs, on any of the hubs, and feeds isActive and lastActiveAt', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    await befriend(ada, bo);
    const hub = await watch(bo);
    expect(await hub.invoke('GetOnlineUsers')).to.deep.equal([]);
    expect((await asFriend(bo, ada)).isActive).to.equal(false);

    const tabs = await Promise.all([FRIENDS, PARTNERS, '/hubs/chat'].map((path) => connect(ada, path)));
    await hub.heard('UserOnline', about(ada));
    await Promise.all(tabs.slice(1).map((tab) => tab.stop()));
    await untilForeground(service, ada, false);
    await service.kith.hubServer.presence.beat();
    expect(await hub.invoke('GetOnlineUsers')).to.deep.equal([ada.id]);
    expect((await asFriend(bo, ada)).isActive).to.equal(true);

    service.clock.advance(10 * MINUTE);
    const leftAt = service.clock.now().toISOString();
    await tabs[0].stop();
    await hub.heard('UserOffline', about(ada));
    const { isActive, lastActiveAt } = await asFriend(bo, ada);
    expect([isActive, lastActiveAt >= leftAt]).to.deep.equal([false, true]);
    expect(newsOf(hub, ada)).to.deep.equal(['UserOnline', 'UserOffline']);
    expect(await eventsOf(ada)).to.deep.equal(['MemberCameOnline', 'MemberWentOffline']);
    await eventually(async () =>
      expect(await service.sql('select from presence_leases where member_id = $1', [ada.id])).to.deep.equal(
        [],
      ),
    );
  });

  it('is shown to friends on one hub, to chat partners on the other, and to nobody else', async () => {
    const [ada, friend, partner] = await service.members('ada', 'bo', 'cy');
    await befriend(ada, friend);
    await message(ada, partner);
    const places = [friend, partner].flatMap((member) => [FRIENDS, PARTNERS].map((path) => [member, path]));
    const hubs = await Promise.all(places.map((place) => watch(...place)));
    await watch(ada, '/hubs/chat');
    for (const [index, hub] of hubs.entries()) await drain(hub, places[index][0]);
    const listed = await Promise.all(
      hubs.map(async (hub) => (await hub.invoke('GetOnlineUsers')).includes(ada.id)),
    );
    expect(listed).to.deep.equal([true, false, false, true]);
    expect(hubs.map((hub) => newsOf(hub, ada))).to.deep.equal([['UserOnline'], [], [], ['UserOnline']]);
  });

  it('finds the chat partners of many members in one query', async () => {
    const [ada, bo, cy, loner] = await service.members('ada', 'bo', 'cy', 'loner');
    for (const partner of [bo, cy]) await message(ada, partner);
    const db = { query: sinon.spy(service.services.db.query) };
    const partnersOf = ({ id }) => chatPartnerIds({ db, viewerId: id, now: service.clock.now() });
    expect(await Promise.all([ada, bo, loner].map(partnersOf))).to.deep.equal([[cy.id, bo.id], [ada.id], []]);
    expect(db.query.callCount).to.equal(1);
  });

  const waysOutOfSight = {
    'a block': [PARTNERS, block],
    'an unfriending': [
      FRIENDS,
      (ada, bo) => dataOf(ada.post('/api/Friendship/unfriend', { userId2: bo.id })),
    ],
  };
  for (const [what, [path, hide]] of Object.entries(waysOutOfSight)) {
    it(`stops crossing at ${what}, in both directions`, async () => {
      const [ada, bo] = await service.members('ada', 'bo');
      await befriend(ada, bo);
      await message(ada, bo);
      const hub = await watch(bo, path);
      const own = await connect(ada, path);
      await hub.heard('UserOnline', about(ada));
      await hide(ada, bo);
      expect([await hub.invoke('GetOnlineUsers'), await own.invoke('GetOnlineUsers')]).to.deep.equal([
        [],
        [],
      ]);
      await own.stop();
      await untilRecorded(ada, 2);
      await drain(hub, bo);
      expect(newsOf(hub, ada)).to.deep.equal(['UserOnline']);
    });
  }

  it('ends at logout, and when a connection falls silent', async () => {
    const [ada, bo, cy] = await service.members('ada', 'bo', 'cy');
    await befriend(bo, ada, cy);
    await watch(ada);
    const silent = new WebSocket(`${service.url.replace('http', 'ws')}/hubs/chat?access_token=${cy.token}`);
    silent.on('open', () => silent.send('{"protocol":"json","version":1}\x1e'));
    await untilRecorded(cy, 1);
    const hub = await watch(bo);

    await dataOf(ada.post('/api/Authentication/logout'));
    await hub.heard('UserOffline', about(ada));
    for (const _ of [1, 2]) {
      await hub.invoke('GetOnlineUsers');
      service.kith.hubServer.tick(40_000);
    }
    await hub.heard('UserOffline', about(cy));
    await untilForeground(service, cy, false);
  });

  it('ends up right after a burst of reconnections', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    await befriend(ada, bo);
    const hub = await watch(bo);
    await Promise.all(Array.from({ length: 15 }, async () => (await connect(ada, '/hubs/chat')).stop()));
    await untilForeground(service, ada, false);
    await eventually(() => expect(newsOf(hub, ada).at(-1)).to.equal('UserOffline'));
    expect(newsOf(hub, ada).join('')).to.match(/^(UserOnlineUserOffline)+$/);
  });

  it('refuses a SetForeground that is not true or false', async () => {
    const hub = await openChat(service, await service.member());
    expect((await rejection(hub.invoke('SetForeground', 'maybe'))).message).to.include('VALIDATION_ERROR');
  });

  it('comes back when a node that was taken for dead turns out to be alive', async () => {
    const [ada, bo] = await service.members('ada', 'bo');
    await befriend(ada, bo);
    await watch(ada, '/hubs/chat');
    await service.sql(`update presence_nodes set seen_at = now() - interval '31 seconds'`);
    await sweepDeadNodes(service.services);
    await service.kith.hubServer.presence.beat();
    await eventually(async () => expect((await asFriend(bo, ada)).isActive).to.equal(true));
    await untilForeground(service, ada, true);
  });

  it('spans nodes, and does not outlive one that is killed', async () => {
    const [ada, bo, cy] = await service.members('ada', 'bo', 'cy');
    await befriend(bo, ada, cy);
    const hub = await watch(bo);
    const env = { ...service.env, PORT: '0' };
    const { child, printed, finished } = startCli(['serve', '--roles', 'api'], { env });
    try {
      const [, url] = await printed(/ready at (http:\/\/[\d.]+:\d+)/);
      for (const { id, token } of [ada, cy]) await openChat(service, new Client(() => url, { id, token }));
      await connect(cy, FRIENDS);
      await hub.heard('UserOnline', about(ada));
      await eventually(async () =>
        expect(await service.sql('select from presence_leases where member_id = $1', [cy.id])).to.have.length(
          2,
        ),
      );
    } finally {
      child.kill('SIGKILL');
      await finished;
    }

    await service.sql(
      `update presence_nodes set seen_at = seen_at - interval '30 seconds'
      where id = (select node_id from presence_leases where member_id = $1)`,
      [ada.id],
    );
    expect(await presenceOf(service.services.db, ada.id)).to.include({
      connectedUntil: null,
      inForeground: false,
    });
    service.clock.advance(MINUTE);
    await service.runSchedules();
    await hub.heard('UserOffline', about(ada));
    expect(await hub.invoke('GetOnlineUsers')).to.deep.equal([cy.id]);
    expect(newsOf(hub, cy)).to.deep.equal(['UserOnline']);
  });
});
