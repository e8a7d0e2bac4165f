import { expect } from 'chai';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Message from '../../src/domain/chat/message.ts';
import { newId } from '../../src/platform/ids.ts';
import { chatPartnerIds } from '../../src/projections/chat/queries.ts';
import { erase } from '../../src/vault/erasure.ts';
import { block, idsOf } from '../support/actions.ts';
import {
  contentsOf,
  conversationOf,
  conversationUrl,
  historyOf,
  MESSAGES,
  noticesOf,
  say,
  startGroup,
  tell,
} from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { marker, useService } from '../support/service.ts';

const seatUrl = (group, member) => `/api/Chat/groups/${group.id}/members/${member.id}`;
const rolesIn = ({ members }) => Object.fromEntries(members.map(({ id, role }) => [id, role]));

describe('group chat', () => {
  const service = useService({ MAX_GROUP_MEMBERS: '4' }, { welcomesStrangers: true });

  it('gives out roles, and tells those concerned', async () => {
    const [ann, bob, cat, dan, eve] = await service.members('ann', 'bob', 'cat', 'dan', 'eve');
    const group = await startGroup(ann, [bob, cat]);
    const url = `/api/Chat/groups/${group.id}`;
    expect(await statusOf(bob.put(url, { name: 'Mine' }))).to.equal(403);
    expect(await statusOf(eve.put(url, { name: 'Mine' }))).to.equal(404);
    await dataOf(ann.put(seatUrl(group, bob), { role: 'admin' }));
    expect((await dataOf(bob.put(url, { name: ' Hike ' }))).name).to.equal('Hike');
    await dataOf(bob.post(`${url}/members`, { memberIds: [dan.id] }));
    expect(await statusOf(bob.post(seatUrl(group, eve)))).to.equal(400);
    await service.settled();
    await dataOf(ann.delete(seatUrl(group, ann)));
    expect(rolesIn(await conversationOf(cat, group.id))).to.deep.equal({
      [bob.id]: 'Owner',
      [cat.id]: 'Member',
      [dan.id]: 'Member',
    });

    await service.settled();
    const senders = async (member, type) => (await noticesOf(member, type)).map(({ sender }) => sender.id);
    expect(await senders(cat, 'GroupInvite')).to.deep.equal([ann.id]);
    expect(await senders(dan, 'GroupInvite')).to.deep.equal([bob.id]);
    expect(await senders(cat, 'GroupJoined')).to.deep.equal([dan.id]);
    expect(await senders(bob, 'GroupLeft')).to.deep.equal([ann.id]);
    expect((await noticesOf(bob, 'GroupRoleChanged')).map(({ about }) => about.role)).to.have.members([
      'Admin',
      'Owner',
    ]);
  });

  it('shows a member only what was sent since they last joined', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const group = await startGroup(ann, []);
    const early = await say(ann, group, 'before');
    await dataOf(ann.post(seatUrl(group, bob)));
    expect(await conversationOf(bob, group.id)).to.include({ unreadCount: 0, lastMessage: null });
    expect(await statusOf(bob.get(`${MESSAGES}/${early.id}`))).to.equal(404);
    await say(bob, group, 'during');

    await dataOf(ann.delete(seatUrl(group, bob)));
    await say(ann, group, 'away');
    expect(await statusOf(bob.get(`${conversationUrl(group.id)}/messages`))).to.equal(404);
    await dataOf(ann.post(seatUrl(group, bob)));
    await say(bob, group, 'back');
    expect(contentsOf(await historyOf(bob, group.id))).to.deep.equal(['back']);
    expect(contentsOf(await historyOf(ann, group.id))).to.deep.equal(['before', 'during', 'away', 'back']);
    expect((await conversationOf(ann, group.id)).unreadCount).to.equal(2);
  });

  it("delivers exactly those messages racing their sender's removal that were answered 201", async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const group = await startGroup(ann, [bob]);
    const send = () => bob.post(MESSAGES, { conversationId: group.id, content: 'Wait' });
    const [answers] = await Promise.all([
      Promise.all(Array.from({ length: 20 }, send)),
      dataOf(ann.delete(seatUrl(group, bob))),
    ]);
    const delivered = answers.filter(({ status }) => status !== 404).map(({ data }) => data.id);
    expect(idsOf(await historyOf(ann, group.id))).to.have.members(delivered);
    expect((await say(ann, group)).sequence).to.equal(delivered.length + 1);
  });

  it('voids and erases a message that the log holds after the removal', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const group = await startGroup(ann, [bob]);
    await dataOf(ann.delete(seatUrl(group, bob)));
    const late = {
      messageId: newId(),
      conversationId: group.id,
      senderId: bob.id,
      type: 'text',
      content: 'Late',
      mediaIds: [],
    };
    await execute(newCommand(service.services, bob.id), Message.stream(late.messageId), (state) =>
      Message.send(state, late),
    );
    expect((await say(ann, group, 'Next')).sequence).to.equal(1);
    await service.settled();
    expect(await service.sql('select wrapped from vault_keys where id = $1', [late.messageId])).to.deep.equal(
      [{ wrapped: null }],
    );
  });

  it('hides the two sides of a block from each other, and from nobody else', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    const group = await startGroup(cat, [ann, bob]);
    const open = await say(cat, group, 'open');
    await block(ann, bob);
    await say(bob, group, 'from bob');
    await dataOf(bob.post(`${MESSAGES}/${open.id}/reactions`, { type: 'Like' }));

    const seen = await conversationOf(ann, group.id);
    expect(seen).to.nested.include({ unreadCount: 1, 'lastMessage.id': open.id });
    const { body } = await ann.get(`${conversationUrl(group.id)}/messages`);
    expect(body.pagination.total).to.equal(1);
    expect(JSON.stringify([seen, body])).not.to.include(bob.id);
    expect(await chatPartnerIds(newCommand(service.services, ann.id).view)).to.deep.equal([cat.id]);
    expect(contentsOf(await historyOf(cat, group.id))).to.deep.equal(['open', 'from bob']);
    expect(await statusOf(ann.post('/api/Chat/groups', { name: 'Us', memberIds: [bob.id] }))).to.equal(400);

    await block(bob, cat);
    expect(await statusOf(cat.delete(seatUrl(group, bob)))).to.equal(204);
  });

  it('keeps one unread notification for each member, on their first unread message', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    const group = await startGroup(ann, [bob, cat]);
    await dataOf(cat.post(`${conversationUrl(group.id)}/mute`));
    const unread = async (member) => {
      await service.settled();
      const notices = await noticesOf(member, 'GroupMessage');
      return notices.filter(({ status }) => status === 'Unread').map(({ about }) => about.messageId);
    };
    await Promise.all(Array.from({ length: 10 }, () => say(ann, group)));
    const [first, second] = await historyOf(bob, group.id);
    expect([await unread(ann), await unread(bob), await unread(cat)]).to.deep.equal([[], [first.id], []]);

    await dataOf(ann.delete(`${MESSAGES}/${first.id}`));
    expect(await unread(bob)).to.deep.equal([second.id]);
    await dataOf(bob.post(`${conversationUrl(group.id)}/read`));
    expect(await unread(bob)).to.deep.equal([]);
    const next = await say(ann, group);
    expect(await unread(bob)).to.deep.equal([next.id]);
  });

  it('keeps nothing of a closed account, and passes its groups on', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const word = marker();
    const group = await startGroup(ann, [bob], word);
    const kept = await say(bob, group, 'kept');
    const { id } = await say(ann, group, word, { clientMessageId: word });
    await tell(ann, bob, word);
    await dataOf(ann.put(`${MESSAGES}/${id}`, { content: `${word}!` }));
    await dataOf(ann.post(`${MESSAGES}/${kept.id}/reactions`, { type: 'Like' }));
    await service.settled();

    const stream = { name: `purge-${ann.id}`, initial: null, evolve: () => null };
    const purge = () =>
      execute(newCommand(service.services, undefined), stream, () => [
        { type: 'MemberDataPurged', data: { memberId: ann.id } },
      ]);
    await purge();
    await purge();
    await service.settled();
    await erase(service.services.vault, [ann.id]);

    const tables = await Promise.all(
      ['messages', 'conversations'].map((table) => service.sql(`select * from ${table}`)),
    );
    expect(JSON.stringify(tables)).not.to.include(word);
    const left = await conversationOf(bob, group.id);
    expect(left).to.include({ name: null, unreadCount: 0 });
    expect(rolesIn(left)).to.deep.equal({ [bob.id]: 'Owner' });
    expect(left.lastMessage).to.deep.include({ id: kept.id, reactions: [] });
  });
});
