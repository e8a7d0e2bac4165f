import { createHmac, randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { newCommand } from '../../src/commands/engine/command.ts';
import { HOUR, SECOND } from '../../src/platform/clock.ts';
import { isRingingFor } from '../../src/projections/calls/queries.ts';
import { block, idsOf, notificationsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { rejection } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { purge, waysOutOfSight } from '../support/out-of-sight.ts';
import { withSecondNode } from '../support/second-node.ts';
import { useService } from '../support/service.ts';

describe('calls', () => {
  const RING_SECONDS = 600;
  const service = useService(
    {
      CALL_RING_SECONDS: String(RING_SECONDS),
      STUN_URLS: 'stun:stun.example.com',
      TURN_URLS: 'turn:turn.example.com,turns:turn.example.com',
      TURN_SECRET: 'shared with coturn',
    },
    { redis: true, welcomesStrangers: true },
  );
  const ring = (caller, callee, headers) =>
    dataOf(caller.post('/api/Call', { recipientId: callee.id, type: 'Video' }, headers));
  const act = (member, call, action) => member.post(`/api/Call/${call.id}/${action}`);
  const read = (member, path) => dataOf(member.get(`/api/Call/${path}`));
  const hubsOf = (...members) => Promise.all(members.map((member) => connect(member, '/hubs/chat')));
  const failure = async (invocation) => (await rejection(invocation)).message;
  const hasStatus = (status) => (call) => call.status === status;

  async function missedCallsOf(member) {
    await service.settled();
    return (await notificationsOf(member, 'type=General')).map(({ actionData }) => JSON.parse(actionData));
  }

  async function talking() {
    const [ann, bob] = await service.members('ann', 'bob');
    const [anns, bobs] = await hubsOf(ann, bob);
    const call = await ring(ann, bob);
    await dataOf(act(bob, call, 'accept'));
    return { ann, bob, anns, bobs, call };
  }

  it('rings, is answered, ends and stands in both histories', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const [anns, bobs, bobsOtherTab] = await hubsOf(ann, bob, bob);
    const call = await ring(ann, bob);
    expect(call).to.include({ status: 'Ringing', type: 'video', callerId: ann.id, ownStatus: 'Joined' });
    expect(idsOf((await bobs.heard('IncomingCall')).participants)).to.deep.equal([ann.id, bob.id]);
    expect(await read(bob, 'current')).to.include({ id: call.id, ownStatus: 'Ringing' });

    expect(await dataOf(act(bob, call, 'accept'))).to.include({ status: 'Active' });
    await bobsOtherTab.heard('CallUpdated', ({ ownStatus }) => ownStatus === 'Joined');
    expect(await statusOf(act(bob, call, 'accept'))).to.equal(409);
    service.clock.advance(90 * SECOND);
    const ends = await Promise.all([bob, ann].map((member) => dataOf(act(member, call, 'end'))));
    expect(ends.map(({ status }) => status)).to.deep.equal(['Ended', 'Ended']);
    expect((await anns.heard('CallUpdated', hasStatus('Ended'))).durationSeconds).to.be.within(90, 150);

    const second = await ring(bob, ann);
    expect(await dataOf(act(ann, second, 'decline'))).to.include({
      status: 'Declined',
      durationSeconds: null,
    });
    for (const member of [ann, bob]) {
      expect(idsOf(await read(member, 'history'))).to.deep.equal([second.id, call.id]);
      expect(await read(member, 'current')).to.equal(null);
      expect(await missedCallsOf(member)).to.deep.equal([]);
    }
  });

  it('is missed at its deadline, before the job that says so has run', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const [anns] = await hubsOf(ann);
    const call = await ring(ann, bob);
    const isRinging = () => isRingingFor(newCommand(service.services, bob.id).view, call.id);
    await service.settled();
    await service.runWaitingJobs();
    expect(await isRinging()).to.equal(true);

    service.clock.advance(RING_SECONDS * SECOND);
    const before = await read(bob, call.id);
    expect(before).to.include({ status: 'Missed', ownStatus: 'Missed', endedAt: call.ringsUntil });
    expect(await isRinging()).to.equal(false);
    expect(await statusOf(act(bob, call, 'accept'))).to.equal(409);

    await service.runWaitingJobs();
    await anns.heard('CallUpdated', hasStatus('Missed'));
    expect(await read(bob, call.id)).to.deep.equal(before);
    expect(await missedCallsOf(bob)).to.deep.equal([{ kind: 'missedCall', callId: call.id }]);
  });

  it('counts as missed for the callee when the caller gives up', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const call = await ring(ann, bob);
    await dataOf(act(ann, call, 'end'));
    expect(await read(bob, call.id)).to.include({ status: 'Ended', ownStatus: 'Missed' });
    expect(await missedCallsOf(bob)).to.have.length(1);
  });

  it('finds a member busy, but not for ever', async () => {
    const { ann, bob, bobs, call } = await talking();
    const cat = await service.member('cat');
    const busy = await ring(cat, bob);
    expect(busy.status).to.equal('Busy');
    expect(await statusOf(ann.post('/api/Call', { recipientId: cat.id }))).to.equal(409);
    expect(await missedCallsOf(bob)).to.deep.equal([{ kind: 'missedCall', callId: busy.id }]);
    expect(idsOf(bobs.all('IncomingCall'))).not.to.include(busy.id);

    service.clock.advance(4 * HOUR + RING_SECONDS * SECOND);
    expect(await read(ann, call.id)).to.include({ status: 'Ended', ownStatus: 'Left' });
    expect((await ring(cat, bob)).status).to.equal('Ringing');
  });

  it('lets one of two crossing calls ring, also on two nodes', async () => {
    const [ann, bob, ...others] = await service.members('ann', 'bob', 'cat', 'dan', 'eve');
    await withSecondNode(service, async (via) => {
      const expectOneToRing = async (placing) => {
        const calls = await Promise.all(placing);
        const ringing = calls.filter(hasStatus('Ringing'));
        expect([ringing.length, calls.filter(hasStatus('Busy')).length]).to.deep.equal([1, calls.length - 1]);
        await dataOf(act(ann, ringing[0], 'end'));
      };
      for (let round = 0; round < 5; round++) await expectOneToRing([ring(ann, bob), ring(via(bob), ann)]);
      await expectOneToRing([ring(bob, ann), ...others.map((member) => ring(via(member), ann))]);
    });
  });

  it('rings a group, and goes on while two are in it', async () => {
    const [ann, bob, cat, dan, eve] = await service.members('ann', 'bob', 'cat', 'dan', 'eve');
    const { id } = await dataOf(
      ann.post('/api/Chat/groups', { name: 'Four', memberIds: idsOf([bob, cat, dan]) }),
    );
    expect(await statusOf(eve.post('/api/Call', { conversationId: id }))).to.equal(404);
    const call = await dataOf(ann.post('/api/Call', { conversationId: id }));
    for (const member of [bob, cat]) await dataOf(act(member, call, 'accept'));
    service.clock.advance(RING_SECONDS * SECOND);
    expect(await read(dan, call.id)).to.include({ status: 'Active', ownStatus: 'Missed' });
    expect(await dataOf(act(ann, call, 'end'))).to.include({ status: 'Active', ownStatus: 'Left' });
    expect((await dataOf(act(bob, call, 'end'))).status).to.equal('Ended');
    expect(await missedCallsOf(dan)).to.have.length(1);
  });

  it('refuses what makes no sense, hides from outsiders, and places a retried call once', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    await block(cat, ann);
    const bodies = [{}, { recipientId: ann.id }, { recipientId: bob.id, type: 'fax' }];
    for (const body of bodies) expect(await statusOf(ann.post('/api/Call', body))).to.equal(400);
    for (const recipientId of [cat.id, randomUUID()])
      expect(await statusOf(ann.post('/api/Call', { recipientId }))).to.equal(404);

    const key = { 'Idempotency-Key': randomUUID() };
    const call = await ring(ann, bob, key);
    await service.sql('update vault_answers set status = null where member_id = $1', [ann.id]);
    expect(await ring(ann, bob, key)).to.deep.equal(call);
    expect(await statusOf(act(ann, call, 'accept'))).to.equal(403);
    for (const action of ['accept', 'decline', 'end'])
      expect(await statusOf(act(cat, call, action))).to.equal(404);
    expect(await statusOf(cat.get(`/api/Call/${call.id}`))).to.equal(404);
  });

  it('relays bounded signals in order, between participants only, and logs none', async () => {
    const { ann, bob, anns, bobs, call } = await talking();
    const cat = await service.member('cat');
    const [cats] = await hubsOf(cat);
    await service.settled();
    const head = await service.services.store.head();
    const signals = [{ type: 'offer', sdp: 'v=0\r\n' }, '{"candidate":"a"}', { candidate: { sdpMid: null } }];
    await Promise.all(signals.map((signal) => anns.invoke('CallSignal', call.id, bob.id, signal)));

    expect(await failure(cats.invoke('CallSignal', call.id, bob.id, 'x'))).to.include('NOT_FOUND');
    expect(await failure(anns.invoke('CallSignal', call.id, cat.id, 'x'))).to.include('NOT_FOUND');
    expect(await failure(anns.invoke('CallSignal', call.id, bob.id, 'x'.repeat(40_000)))).to.include('32768');
    expect(await failure(anns.invoke('CallSignal', call.id, bob.id, 7))).to.include('VALIDATION_ERROR');
    expect(await service.services.store.head()).to.equal(head);

    await dataOf(act(bob, call, 'end'));
    expect(await failure(anns.invoke('CallSignal', call.id, bob.id, 'x'))).to.include('CONFLICT');
    await bobs.heard('CallUpdated', hasStatus('Ended'));
    expect(bobs.all('CallSignal')).to.deep.equal(
      signals.map((signal) => ({ callId: call.id, fromUserId: ann.id, toUserId: bob.id, signal })),
    );
    expect(cats.received).to.deep.equal([]);
  });

  for (const [name, hide] of waysOutOfSight) {
    it(`stops signalling at once on ${name}, and tells the other side to hang up`, async () => {
      const { ann, bob, anns, call } = await talking();
      await hide(service, ann, bob);
      expect(await failure(anns.invoke('CallSignal', call.id, bob.id, 'x'))).to.include('NOT_FOUND');
      expect(await read(ann, 'current')).to.equal(null);
      expect(await read(ann, 'history')).to.deep.equal([]);
      expect(idsOf((await anns.heard('CallUpdated', hasStatus('Ended'))).participants)).to.deep.equal([
        ann.id,
      ]);
    });
  }

  it('keeps no call of a closed account', async () => {
    const { ann, bob, call } = await talking();
    await dataOf(act(ann, call, 'end'));
    const open = await ring(bob, ann);
    const kept = async () =>
      idsOf(await service.sql('select id from calls where id = any($1)', [[call.id, open.id]]));
    await purge(service, bob);
    expect(await kept()).to.deep.equal([open.id]);
    await service.settled();
    await service.runWaitingJobs();
    expect(await kept()).to.deep.equal([]);
    expect(
      await service.sql('select from call_participants where member_id = any($1)', [idsOf([ann, bob])]),
    ).to.deep.equal([]);
  });

  it('gives TURN credentials that expire', async () => {
    const ann = await service.member('ann');
    const { iceServers, expiresAt } = await read(ann, 'ice-servers');
    const username = `${Date.parse(expiresAt) / SECOND}:${ann.id}`;
    expect(Date.parse(expiresAt) - service.clock.now()).to.be.within(HOUR - 60 * SECOND, HOUR);
    expect(iceServers).to.deep.equal([
      { urls: ['stun:stun.example.com'] },
      {
        urls: ['turn:turn.example.com', 'turns:turn.example.com'],
        username,
        credential: createHmac('sha1', 'shared with coturn').update(username).digest('base64'),
      },
    ]);
  });
});
