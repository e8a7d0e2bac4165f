import { expect } from 'chai';
import { WebSocket } from 'ws';
import { befriend, block, idsOf, notificationsOf } from '../support/actions.ts';
import { contentsOf, conversationUrl, historyOf, MESSAGES, say, startGroup, tell } from '../support/chat.ts';
import { dataOf } from '../support/client.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { formOf, jpeg } from '../support/media.ts';
import { useService } from '../support/service.ts';

const onChat = (...members) => Promise.all(members.map((member) => connect(member, '/hubs/chat')));

/** Follows `changedSince` to the end, a few at a time. Gives the new value. */
async function catchUp(member, path, mark, apply) {
  const { data, pagination } = (await member.get(`${path}?limit=7&changedSince=${mark}`)).body;
  for (const item of data) apply(item);
  return pagination.hasNext ? catchUp(member, path, pagination.changedSince, apply) : pagination.changedSince;
}

describe('chat on the hub', () => {
  const service = useService({}, { welcomesStrangers: true });

  it('tells every connection of both sides of all that happens to a message', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    await befriend(ann, bob);
    const [annHub, annPhone, bobHub, catHub] = await onChat(ann, ann, bob, cat);
    const sent = await annHub.invoke('SendMessage', {
      recipientId: bob.id,
      content: 'Hi',
      type: 'text',
      replyToId: null,
    });
    const { id, conversationId } = sent;
    for (const hub of [annHub, annPhone, bobHub])
      expect(await hub.heard('ReceiveMessage')).to.deep.equal(sent);

    await bobHub.invoke('React', id, 'love');
    await bobHub.invoke('MarkRead', conversationId, 1);
    await dataOf(ann.put(`${MESSAGES}/${id}`, { content: 'Hello' }));
    expect(await annHub.heard('MessageReaction')).to.include({
      messageId: id,
      conversationId,
      userId: bob.id,
      type: 'Love',
    });
    expect(await annHub.heard('MessageRead')).to.deep.equal({ conversationId, userId: bob.id, sequence: 1 });
    expect((await bobHub.heard('MessageEdited')).content).to.equal('Hello');
    await dataOf(ann.delete(`${MESSAGES}/${id}`));
    expect(await bobHub.heard('MessageDeleted')).to.include({ messageId: id, conversationId });

    for (const call of [
      ['JoinConversation', conversationId],
      ['Typing', conversationId, true],
      ['MarkRead', conversationId, 1],
    ])
      expect((await rejection(catHub.invoke(...call))).message).to.include('NOT_FOUND');
    expect((await rejection(catHub.invoke('SendMessage', 'Hi'))).message).to.include('VALIDATION_ERROR');
    expect(catHub.received).to.deep.equal([]);
  });

  it('says when a file is ready', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const [hub] = await onChat(bob);
    await dataOf(ann.post(MESSAGES, formOf(['recipientId', bob.id], ['files', await jpeg()])));
    await eventually(() => {
      const told = [...hub.all('ReceiveMessage'), ...hub.all('MessageUpdated')];
      expect(told.map(({ media }) => media[0].status)).to.include('Ready');
    });
  });

  it('relays typing without an event, except to a connection that has left', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const { conversationId } = await tell(ann, bob);
    const [annHub, bobHub] = await onChat(ann, bob);
    await service.settled();
    const head = await service.services.store.head();
    await bobHub.invoke('LeaveConversation', conversationId);
    await annHub.invoke('Typing', conversationId, true);
    await bobHub.invoke('JoinConversation', conversationId);
    await annHub.invoke('Typing', conversationId, false);
    await bobHub.heard('UserTyping');
    expect(bobHub.all('UserTyping')).to.deep.equal([{ conversationId, userId: ann.id, isTyping: false }]);
    expect(annHub.all('UserTyping')).to.deep.equal([]);
    expect(await service.services.store.head()).to.equal(head);
  });

  it('lets nothing cross a block or reach a removed member, on sockets that were already open', async () => {
    const [ann, bob, cat, dan] = await service.members('ann', 'bob', 'cat', 'dan');
    const group = await startGroup(cat, [ann, bob, dan]);
    const { id } = await say(cat, group);
    const [annHub, bobHub, catHub, danHub] = await onChat(ann, bob, cat, dan);
    await block(ann, bob);
    await dataOf(cat.delete(`/api/Chat/groups/${group.id}/members/${dan.id}`));
    await danHub.heard('ConversationUpdated');

    await bobHub.invoke('SendMessage', { conversationId: group.id, content: 'From bob' });
    await bobHub.invoke('Typing', group.id, true);
    await bobHub.invoke('React', id, 'Like');
    await bobHub.invoke('MarkRead', group.id);
    for (const name of ['ReceiveMessage', 'UserTyping', 'MessageReaction', 'MessageRead'])
      await catHub.heard(name, ({ senderId, userId }) => (senderId ?? userId) === bob.id);
    for (const [member, hub] of [
      [ann, annHub],
      [dan, danHub],
    ]) {
      const last = await tell(cat, member);
      await hub.heard('ReceiveMessage', (message) => message.id === last.id);
      expect(JSON.stringify(hub.received)).not.to.include(bob.id);
    }
  });

  it('gives every change since a mark once, oldest first', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const [edited, unsent, liked] = [
      await tell(ann, bob, 'a'),
      await tell(ann, bob, 'b'),
      await tell(ann, bob, 'c'),
    ];
    await tell(ann, bob, 'untouched');
    const path = `${conversationUrl(edited.conversationId)}/messages`;
    const mark = (await bob.get(path)).body.pagination.changedSince;
    await dataOf(ann.post(`${MESSAGES}/${liked.id}/reactions`, { type: 'Wow' }));
    await dataOf(ann.delete(`${MESSAGES}/${unsent.id}`));
    await tell(ann, bob, 'new');
    await dataOf(ann.put(`${MESSAGES}/${edited.id}`, { content: 'A' }));

    const changes = [];
    const next = await catchUp(bob, path, mark, (message) => changes.push(message));
    expect(contentsOf(changes)).to.deep.equal(['c', '', 'new', 'A']);
    expect(changes[1]).to.include({ id: unsent.id, isDeleted: true });
    expect(await dataOf(bob.get(`${path}?changedSince=${next}`))).to.deep.equal([]);
  });

  it('misses no message and no notification when sockets are cut under load', async () => {
    const [bob, ...senders] = await service.members('bob', 'ann', 'cat', 'dan');
    const group = await startGroup(bob, senders);
    const sockets = [];
    class Cuttable extends WebSocket {
      constructor(...args) {
        super(...args);
        sockets.push(this);
      }
    }

    /** A client that keeps a copy by the documented recipe: connect, then catch up, and keep the newer of two copies. */
    async function replica(hubPath, listPath, liveEvents) {
      const copies = new Map();
      function keep(item) {
        const known = copies.get(item.id);
        if (!known || item.isDeleted || item.version > known.version) copies.set(item.id, item);
      }
      let mark = (await bob.get(listPath)).body.pagination.changedSince;
      let recovered = 0;
      async function resume() {
        const hub = await connect(bob, hubPath, { WebSocket: Cuttable });
        for (const [name, itemOf] of Object.entries(liveEvents))
          hub.connection.on(name, (argument) => keep(itemOf(argument)));
        mark = await catchUp(bob, listPath, mark, (item) => {
          if (!copies.has(item.id)) recovered++;
          keep(item);
        });
        return hub;
      }
      return {
        resume,
        recovered: () => recovered,
        items: () => [...copies.values()].filter(({ isDeleted }) => !isDeleted),
      };
    }
    const same = (item) => item;
    const chat = await replica('/hubs/chat', '/api/Chat/changes', {
      ReceiveMessage: same,
      MessageEdited: same,
      MessageDeleted: same,
    });
    const inbox = await replica('/hubs/notification', '/api/notifications', {
      ReceiveNotification: same,
      NotificationDeleted: (id) => ({ id, isDeleted: true }),
    });

    let steps = 0;
    const ROUNDS = 40;
    const load = Promise.all(
      senders.map(async (sender) => {
        for (let n = 0; n < ROUNDS; n++, steps++) {
          const { id } = await (n % 2 ? say(sender, group, `m${n}`) : tell(sender, bob, `m${n}`));
          if (n % 5 === 0) await dataOf(sender.put(`${MESSAGES}/${id}`, { content: `edited ${n}` }));
          if (n % 7 === 0) await dataOf(sender.delete(`${MESSAGES}/${id}`));
        }
      }),
    );
    const afterSteps = (more) => {
      const target = Math.min(steps + more, ROUNDS * senders.length);
      return eventually(() => expect(steps).to.be.at.least(target));
    };
    for (let cut = 0; cut < 4; cut++) {
      const links = await Promise.all([chat.resume(), inbox.resume()]);
      await afterSteps(6);
      for (const socket of sockets.splice(0)) socket.terminate();
      await Promise.all(links.map(({ closed }) => closed));
      await afterSteps(6);
    }
    await Promise.all([chat.resume(), inbox.resume()]);
    await load;
    await service.settled();

    const conversations = await dataOf(bob.get('/api/Chat/conversations'));
    const messages = (await Promise.all(conversations.map(({ id }) => historyOf(bob, id)))).flat();
    const notifications = await notificationsOf(bob);
    const inBrief = (list) => list.map(({ id, sequence, content }) => `${id} ${sequence} ${content}`);
    expect(messages).to.have.length(102);
    expect(Math.min(chat.recovered(), inbox.recovered())).to.be.above(0);
    await eventually(() => {
      expect(inBrief(chat.items())).to.have.members(inBrief(messages));
      expect(idsOf(inbox.items())).to.have.members(idsOf(notifications));
    });
  });
});
