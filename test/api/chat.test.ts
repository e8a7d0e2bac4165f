import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { block, idsOf } from '../support/actions.ts';
import {
  contentsOf,
  conversationOf,
  conversationUrl,
  historyOf,
  MESSAGES,
  noticesOf,
  tell,
} from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { formOf, jpeg } from '../support/media.ts';
import { marker, useService } from '../support/service.ts';

describe('direct chat', () => {
  const service = useService();

  it('makes one conversation, in one gapless order, of messages that cross', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const sent = await Promise.all(
      Array.from({ length: 30 }, (_, n) => (n % 2 ? tell(ann, bob, `m${n}`) : tell(bob, ann, `m${n}`))),
    );
    const { conversationId } = sent[0];
    const inOrder = sent.toSorted((a, b) => a.sequence - b.sequence);
    expect(inOrder.map(({ sequence }) => sequence)).to.deep.equal(sent.map((_, n) => n + 1));
    for (const member of [ann, bob]) {
      expect(idsOf(await historyOf(member, conversationId))).to.deep.equal(idsOf(inOrder));
      const conversations = await dataOf(member.get('/api/Chat/conversations'));
      expect(conversations).to.have.length(1);
      expect(conversations[0]).to.include({ id: conversationId, type: 'direct', unreadCount: 15 });
      expect(conversations[0].lastMessage.sequence).to.equal(30);
    }
  });

  it('makes one message of a resend, even side by side or after an unsend', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const send = () => ann.post(MESSAGES, { recipientId: bob.id, content: 'Once', clientMessageId: 'c-1' });
    const answers = await Promise.all([send(), send(), send()]);
    expect(answers.map(({ status }) => status).sort()).to.deep.equal([200, 200, 201]);
    const { id, conversationId, clientMessageId } = answers[0].data;
    expect(clientMessageId).to.equal('c-1');
    expect((await tell(bob, ann, 'Mine', { clientMessageId: 'c-1' })).sequence).to.equal(2);

    await dataOf(ann.delete(`${MESSAGES}/${id}`));
    await service.settled();
    expect((await send()).data).to.include({ id, isDeleted: true, content: '' });
    expect(contentsOf(await historyOf(bob, conversationId))).to.deep.equal(['Mine']);
  });

  it('finds the conversation with a member, for its two sides alone', async () => {
    const [ann, bob, eve] = await Promise.all([service.member(), service.member(), service.member()]);
    const between = (member, other) => member.get(`/api/Chat/conversations/with/${other.id}`);
    expect(await statusOf(between(ann, bob))).to.equal(404);
    const { conversationId } = await dataOf(
      ann.post('/api/Chat/messages', { recipientId: bob.id, content: 'Hi' }),
    );
    expect((await dataOf(between(ann, bob))).id).to.equal(conversationId);
    expect((await dataOf(between(bob, ann))).id).to.equal(conversationId);
    expect(await statusOf(between(eve, bob))).to.equal(404);
  });

  it('names what is wrong with a message', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    const elsewhere = await tell(ann, cat);
    const faults = [
      ['recipientId', { recipientId: undefined }],
      ['recipientId', { recipientId: ann.id }],
      ['recipientId', { conversationId: elsewhere.conversationId }],
      ['content', { content: ' ' }],
      ['content', { content: 'x'.repeat(10_001) }],
      ['content', { content: 'a\0b' }],
      ['files', { type: 'image' }],
      ['replyToId', { replyToId: elsewhere.id }],
    ];
    for (const [field, fault] of faults) {
      const { status, error } = await ann.post(MESSAGES, { recipientId: bob.id, content: 'Hi', ...fault });
      expect([status, Object.keys(error.details)]).to.deep.equal([400, [field]]);
    }
    expect(await statusOf(ann.post(MESSAGES, { recipientId: randomUUID(), content: 'Hi' }))).to.equal(404);
    expect(await dataOf(bob.get('/api/Chat/conversations'))).to.deep.equal([]);
  });

  it('replies, edits, reacts and unsends, and erases what was unsent', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const first = await tell(ann, bob, 'Frist');
    const url = `${MESSAGES}/${first.id}`;
    expect((await tell(bob, ann, 'Yes', { replyToId: first.id })).replyToId).to.equal(first.id);
    expect(await statusOf(bob.put(url, { content: 'Mine' }))).to.equal(403);
    expect(await statusOf(bob.delete(url))).to.equal(403);
    const edited = await dataOf(ann.put(url, { content: 'First' }));
    expect([edited.content, typeof edited.editedAt]).to.deep.equal(['First', 'string']);

    await dataOf(bob.post(`${url}/reactions`, { type: 'like' }));
    expect((await dataOf(bob.post(`${url}/reactions`, { type: 'Love' }))).reactions).to.deep.equal([
      { userId: bob.id, type: 'Love' },
    ]);
    await dataOf(bob.delete(`${url}/reactions`));
    expect((await dataOf(ann.get(url))).reactions).to.deep.equal([]);

    await dataOf(ann.delete(url));
    expect(await statusOf(bob.get(url))).to.equal(404);
    expect((await conversationOf(bob, first.conversationId)).unreadCount).to.equal(0);
    await service.settled();
    expect(await noticesOf(bob, 'DirectMessage')).to.deep.equal([]);
    expect(await service.sql('select wrapped from vault_keys where id = $1', [first.id])).to.deep.equal([
      { wrapped: null },
    ]);
  });

  it('pages by cursor while messages arrive, and lists the latest conversation first', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    const { conversationId } = await tell(ann, bob, 'a');
    const other = await tell(cat, bob);
    for (const content of ['b', 'c']) await tell(ann, bob, content);
    const url = `${conversationUrl(conversationId)}/messages?limit=2`;
    const { data, pagination } = (await bob.get(url)).body;
    await tell(ann, bob, 'd');
    const rest = await dataOf(bob.get(`${url}&cursor=${pagination.nextCursor}`));
    expect([contentsOf([...data, ...rest]), pagination.total]).to.deep.equal([['c', 'b', 'a'], 3]);

    const top = (await bob.get('/api/Chat/conversations?limit=1')).body;
    const next = await dataOf(bob.get(`/api/Chat/conversations?cursor=${top.pagination.nextCursor}`));
    expect(idsOf([...top.data, ...next])).to.deep.equal([conversationId, other.conversationId]);
  });

  it('counts what is unread, and reading clears the notifications', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const { conversationId } = await tell(ann, bob);
    await service.settled();
    const later = await Promise.all([tell(ann, bob), tell(ann, bob)]);
    await service.settled();
    expect((await noticesOf(bob, 'DirectMessage')).map(({ about }) => about)).to.deep.equal([
      { conversationId, messageId: later.find(({ sequence }) => sequence === 3).id },
    ]);

    const read = (body) => dataOf(bob.post(`${conversationUrl(conversationId)}/read`, body));
    expect((await read({ sequence: 1 })).unreadCount).to.equal(2);
    expect(await dataOf(bob.get('/api/Chat/unread-count'))).to.deep.equal({
      unreadCount: 2,
      unreadConversations: 1,
    });
    expect((await read({ sequence: 99 })).unreadCount).to.equal(0);
    expect((await noticesOf(bob, 'DirectMessage')).map(({ status }) => status)).to.deep.equal(['Read']);
    await dataOf(bob.post(`${conversationUrl(conversationId)}/accept`));
    const { members } = await conversationOf(ann, conversationId);
    expect(members.find((member) => member.id === bob.id).readSequence).to.equal(3);
    await tell(ann, bob);
    expect((await conversationOf(bob, conversationId)).unreadCount).to.equal(1);
  });

  it('gives the notification back to the message before one that is unsent', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const kept = await tell(ann, bob);
    await service.settled();
    const unsent = await tell(ann, bob);
    await service.settled();
    await dataOf(ann.delete(`${MESSAGES}/${unsent.id}`));
    await service.settled();
    const notices = await noticesOf(bob, 'DirectMessage');
    expect(notices.map(({ about, status }) => [about.messageId, status])).to.deep.equal([
      [kept.id, 'Unread'],
    ]);
    await tell(ann, bob);
    await service.settled();
    expect(await noticesOf(bob, 'DirectMessage')).to.have.length(1);
  });

  it('leaves no unread notification when a read or an unsend is quicker than it', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    for (let round = 0; round < 10; round++) {
      const { id, conversationId } = await tell(ann, bob);
      await dataOf(
        round % 2 ? ann.delete(`${MESSAGES}/${id}`) : bob.post(`${conversationUrl(conversationId)}/read`),
      );
    }
    await service.settled();
    expect((await noticesOf(bob, 'DirectMessage')).filter(({ status }) => status === 'Unread')).to.deep.equal(
      [],
    );
  });

  it('makes no notification while muted', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const { conversationId } = await tell(bob, ann);
    const mute = `${conversationUrl(conversationId)}/mute`;
    expect((await dataOf(bob.post(mute))).isMuted).to.equal(true);
    await tell(ann, bob);
    await service.settled();
    await dataOf(bob.delete(mute));
    const heard = await tell(ann, bob);
    await service.settled();
    expect((await noticesOf(bob, 'DirectMessage')).map(({ about }) => about.messageId)).to.deep.equal([
      heard.id,
    ]);
    expect((await conversationOf(bob, conversationId)).unreadCount).to.equal(2);
  });

  it('is not found by an outsider, nor by either side of a block', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    const start = (await bob.get('/api/Chat/changes')).body.pagination.changedSince;
    const { id, conversationId } = await tell(ann, bob);
    const url = conversationUrl(conversationId);
    await block(bob, ann);
    for (const member of [ann, bob, cat]) {
      const calls = [
        member.get(url),
        member.get(`${url}/messages`),
        member.post(`${url}/read`),
        member.post(`${url}/mute`),
        member.get(`${MESSAGES}/${id}`),
        member.post(`${MESSAGES}/${id}/reactions`, { type: 'Like' }),
        member.post(MESSAGES, { conversationId, content: 'Hi' }),
      ];
      expect(await Promise.all(calls.map(statusOf))).to.deep.equal(calls.map(() => 404));
      expect(await dataOf(member.get('/api/Chat/conversations'))).to.deep.equal([]);
      expect(await dataOf(member.get(`/api/Chat/changes?changedSince=${start}`))).to.deep.equal([]);
      expect((await dataOf(member.get('/api/Chat/unread-count'))).unreadCount).to.equal(0);
    }
    expect(await statusOf(ann.post(MESSAGES, { recipientId: bob.id, content: 'Hi' }))).to.equal(404);
    const report = { targetType: 'Message', targetId: id, reason: 'Rude' };
    expect(await statusOf(cat.post('/api/Moderation/report', report))).to.equal(404);
  });

  it('carries files, which only the two can fetch, and only until the unsend', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    const photo = await jpeg();
    const send = () =>
      dataOf(ann.post(MESSAGES, formOf(['recipientId', bob.id], ['clientMessageId', 'p'], ['files', photo])));
    const { id, type } = await send();
    await send();
    await service.settled();
    expect(await service.sql('select use from media where item_id = $1', [id])).to.have.length(1);
    const [file] = (await dataOf(bob.get(`${MESSAGES}/${id}`))).media;
    expect([type, file.status, await statusOf(service.anonymous.get(file.url))]).to.deep.equal([
      'image',
      'Ready',
      200,
    ]);
    expect([
      await statusOf(bob.get(`/api/media/${file.id}`)),
      await statusOf(cat.get(`/api/media/${file.id}`)),
    ]).to.deep.equal([200, 404]);

    await dataOf(ann.delete(`${MESSAGES}/${id}`));
    expect(await statusOf(service.anonymous.get(file.url))).to.equal(404);
    await service.settled();
    expect(await service.sql('select use from media where item_id = $1', [id])).to.deep.equal([]);
  });

  it('shows a moderator the reported message and none after it, to hide, restore or delete', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const moderator = await service.staff('Moderator');
    const [aside, rude] = [marker(), marker()];
    const { id, conversationId } = await tell(ann, bob, rude);
    await tell(bob, ann, aside);
    const report = await dataOf(
      bob.post('/api/Moderation/report', { targetType: 'Message', targetId: id, reason: 'Rude' }),
    );
    const queue = JSON.stringify(await dataOf(moderator.get('/api/Moderation/reports')));
    expect(queue).to.include(rude).and.not.include(aside);
    expect(await statusOf(moderator.get(`${conversationUrl(conversationId)}/messages`))).to.equal(404);

    const act = (action) => dataOf(moderator.post(`/api/Moderation/reports/${report.id}/action`, { action }));
    const mark = (await bob.get('/api/Chat/changes')).body.pagination.changedSince;
    await service.settled();
    await act('hide');
    const changes = await dataOf(bob.get(`/api/Chat/changes?changedSince=${mark}`));
    expect(changes).to.have.length(1);
    expect(changes[0]).to.include({ id, isDeleted: true, content: '' });
    expect(await conversationOf(bob, conversationId)).to.nested.include({
      unreadCount: 0,
      'lastMessage.content': aside,
    });
    await service.settled();
    expect(await noticesOf(bob, 'DirectMessage')).to.deep.equal([]);
    await act('unhide');
    expect(contentsOf(await historyOf(bob, conversationId))).to.deep.equal([rude, aside]);
    await act('delete');
    expect(contentsOf(await historyOf(ann, conversationId))).to.deep.equal([aside]);
  });

  it("brings a story's reply to its owner, and counts it once", async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const post = (privacy) =>
      dataOf(ann.post(`/api/Story/users/${ann.id}`, { type: 'text', content: 'Sunny', privacy }));
    const [{ storyId }, forFriends] = await Promise.all([post('public'), post('friends')]);
    const reply = (member, id) =>
      member.post(`/api/story/${id}/replies`, { content: 'Lovely', clientMessageId: 'r' });
    const { conversationId } = await dataOf(reply(bob, storyId));
    const refused = [reply(bob, storyId), reply(ann, storyId), reply(bob, forFriends.storyId)];
    expect(await Promise.all(refused.map(statusOf))).to.deep.equal([200, 400, 404]);
    expect((await historyOf(ann, conversationId))[0]).to.include({
      content: 'Lovely',
      storyId,
      senderId: bob.id,
    });
    expect((await ann.get(`/api/story/${storyId}/viewers`)).body.totalReplies).to.equal(1);
  });
});
