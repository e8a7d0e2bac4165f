import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { decode } from '../../src/eventstore/codec.ts';
import { MINUTE } from '../../src/platform/clock.ts';
import { block } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { connect } from '../support/hubs.ts';
import { purge, waysOutOfSight } from '../support/out-of-sight.ts';
import { withSecondNode } from '../support/second-node.ts';
import { marker, useService } from '../support/service.ts';

describe('stranger chat', () => {
  const service = useService({}, { redis: true });
  const post = (member, action, body, headers) => member.post(`/api/StrangerChat/${action}`, body, headers);
  const act = (...request) => dataOf(post(...request));
  const status = (member) => dataOf(member.get('/api/StrangerChat/status'));
  const say = (member, content, headers) => act(member, 'messages', { content }, headers);
  const textsOf = async (member) =>
    (await dataOf(member.get('/api/StrangerChat/messages?sortOrder=asc'))).map(({ content }) => content);

  // Whoever an earlier test left waiting is gone by then.
  beforeEach(() => service.clock.advance(2 * MINUTE));

  async function paired() {
    const [ann, bob] = await service.members('ann', 'bob');
    const [anns, bobs] = await Promise.all([ann, bob].map((member) => connect(member, '/hubs/chat')));
    expect((await act(ann, 'join')).status).to.equal('Waiting');
    const { pairId } = await act(bob, 'join');
    return { ann, bob, anns, bobs, pairId };
  }

  async function textsInLog(pairId) {
    const { store, vault } = service.services;
    const events = await decode(await store.readStream(`strangers-${pairId}`), vault.keys);
    return events.flatMap(({ data }) => data.content ?? []);
  }

  async function letTimePass() {
    await service.settled();
    await service.runWaitingJobs();
  }

  it('matches, carries messages and parts, naming neither side to the other', async () => {
    const { ann, bob, anns, bobs, pairId } = await paired();
    for (const hub of [anns, bobs]) expect((await hub.heard('StrangerMatched')).pairId).to.equal(pairId);
    const sent = await say(ann, 'नमस्ते 👋');
    expect(await bobs.heard('StrangerMessage')).to.deep.equal({ ...sent, isMine: false });
    expect(await anns.heard('StrangerMessage')).to.deep.equal(sent);

    const answers = [
      await post(bob, 'join'),
      await post(bob, 'messages', { content: 'Hello' }),
      await bob.get('/api/StrangerChat/status'),
      await bob.get('/api/StrangerChat/messages'),
      await post(ann, 'leave').then(() => post(bob, 'messages', { content: 'Still there?' })),
      await post(bob, 'report', { reason: 'Left' }),
      await post(bob, 'report', { reason: 'Left' }),
    ];
    expect(answers.map((answer) => answer.status)).to.deep.equal([200, 201, 200, 200, 409, 201, 409]);
    expect(await bobs.heard('StrangerLeft')).to.deep.equal({ pairId, isMine: false });
    expect((await status(bob)).status).to.equal('Idle');

    const seen = JSON.stringify([bobs.received, answers.map(({ body, headers }) => [body, [...headers]])]);
    for (const clue of [ann.id, ann.username, ann.fullName, ann.email]) expect(seen).not.to.include(clue);
  });

  it('gives the same two members new ids each time they meet', async () => {
    const { ann, bob, pairId } = await paired();
    await act(ann, 'leave');
    await act(ann, 'join');
    const again = await act(bob, 'join');
    expect(again.status).to.equal('Matched');
    expect(again.pairId).not.to.equal(pairId);
    expect(await statusOf(post(ann, 'messages', { content: 'For the old chat', pairId }))).to.equal(409);
  });

  it('moves on with next, to someone else', async () => {
    const { ann, bob, bobs } = await paired();
    const cat = await service.member('cat');
    expect((await act(ann, 'next')).status).to.equal('Waiting');
    await bobs.heard('StrangerLeft');
    expect((await act(bob, 'join')).status).to.equal('Waiting');
    expect((await act(ann, 'join')).status).to.equal('Waiting');
    expect((await act(bob, 'leave')).status).to.equal('Idle');
    expect((await act(cat, 'join')).pairId)
      .to.equal((await status(ann)).pairId)
      .and.to.be.a('string');
  });

  it('never matches a member with themselves, across a block, or with someone long gone', async () => {
    const [ann, bob, cat, dan] = await service.members('ann', 'bob', 'cat', 'dan');
    await Promise.all([block(ann, bob), block(cat, ann), block(bob, cat)]);
    for (const member of [ann, ann, bob, cat]) expect((await act(member, 'join')).status).to.equal('Waiting');
    service.clock.advance(2 * MINUTE);
    expect((await status(ann)).status).to.equal('Idle');
    expect((await act(dan, 'join')).status).to.equal('Waiting');
  });

  it('matches everyone exactly once when they all join two nodes at once', async () => {
    const members = await service.members(...Array(12).fill('crowd'));
    await withSecondNode(service, (via) =>
      Promise.all([...members, ...members.toReversed().map(via)].map((member) => act(member, 'join'))),
    );
    const pairIds = (await Promise.all(members.map(status))).map(({ pairId }) => pairId);
    for (const pairId of pairIds) expect(pairIds.filter((id) => id === pairId)).to.have.length(2);
    const ids = members.map(({ id }) => id);
    expect(await service.sql('select from stranger_sides where member_id = any($1)', [ids])).to.have.length(
      12,
    );
  });

  for (const [name, hide] of waysOutOfSight) {
    it(`makes ${name} look like leaving`, async () => {
      const { ann, bob, anns, pairId } = await paired();
      await hide(service, ann, bob);
      const { error } = await post(ann, 'messages', { content: 'Hello?' });
      expect(error).to.deep.equal((await post(await service.member(), 'messages', { content: 'Hi' })).error);
      expect((await status(ann)).status).to.equal('Idle');
      expect(await anns.heard('StrangerLeft')).to.deep.equal({ pairId, isMine: false });
    });
  }

  it('ends a pair that falls silent', async () => {
    const { ann, anns } = await paired();
    service.clock.advance(20 * MINUTE);
    await say(ann, 'Hello?');
    service.clock.advance(20 * MINUTE);
    await letTimePass();
    expect((await status(ann)).status).to.equal('Matched');
    service.clock.advance(10 * MINUTE);
    expect((await status(ann)).status).to.equal('Idle');
    await letTimePass();
    await anns.heard('StrangerLeft');
  });

  it('sends a retried message once, and erases the text after the end', async () => {
    const { ann, bob, pairId } = await paired();
    const key = { 'Idempotency-Key': randomUUID() };
    const sent = await say(ann, 'One', key);
    await say(bob, 'Two');
    await service.sql('update vault_answers set status = null where member_id = $1', [ann.id]);
    expect(await say(ann, 'One', key)).to.deep.equal(sent);
    await act(bob, 'leave');
    expect(await textsOf(ann)).to.deep.equal(['One', 'Two']);
    expect(await textsInLog(pairId)).to.deep.equal(['One', 'Two']);

    await letTimePass();
    expect(await textsInLog(pairId)).to.deep.equal([]);
    expect(await service.sql('select from stranger_messages where pair_id = $1', [pairId])).to.deep.equal([]);
    expect(await statusOf(post(ann, 'messages', { content: 'One' }, key))).to.equal(404);
    expect(await statusOf(post(ann, 'report', { reason: 'Too late', pairId }))).to.equal(404);
  });

  it('keeps a reported chat for the moderators, and the two apart', async () => {
    const { ann, bob, pairId } = await paired();
    const [moderator, outsider] = await Promise.all([service.staff('Moderator'), service.member()]);
    await say(ann, 'Hello');
    await say(bob, 'Go away');
    await act(bob, 'leave');
    expect(await statusOf(post(outsider, 'report', { reason: 'Rude', pairId }))).to.equal(404);
    expect(await statusOf(outsider.get(`/api/StrangerChat/messages?pairId=${pairId}`))).to.equal(404);
    const { id } = await act(ann, 'report', { reason: 'Rude', pairId });

    await letTimePass();
    const report = (await dataOf(moderator.get('/api/Moderation/reports'))).find((each) => each.id === id);
    expect(report).to.include({
      targetType: 'Member',
      targetId: bob.id,
      reason: 'Stranger chat: "Rude"\nThe last 2 of 2 messages:\nReporter: "Hello"\nReported: "Go away"',
    });
    for (const member of [ann, bob]) expect((await act(member, 'join')).status).to.equal('Waiting');
  });

  it("drops a closed account's text at once", async () => {
    const { ann, bob } = await paired();
    await say(ann, 'Mine');
    await say(bob, marker());
    await purge(service, bob);
    expect(await textsOf(ann)).to.deep.equal(['Mine']);
  });

  it('refuses an empty or overlong message', async () => {
    const { ann } = await paired();
    for (const content of [' ', 'x'.repeat(10_001), undefined])
      expect(await statusOf(post(ann, 'messages', { content }))).to.equal(400);
  });

  it('ends on a block of anyone, so that blocking cannot tell who the stranger is', async () => {
    const { ann, bob } = await paired();
    await block(ann, await service.member());
    expect([(await status(ann)).status, (await status(bob)).status]).to.deep.equal(['Idle', 'Idle']);
  });
});
