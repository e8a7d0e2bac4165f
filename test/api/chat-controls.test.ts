import { expect } from 'chai';
import { usePushService } from '../push/support.ts';
import { idsOf } from '../support/actions.ts';
import {
  contentsOf,
  conversationOf,
  conversationUrl,
  historyOf,
  noticesOf,
  say,
  startGroup,
  tell,
} from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { connect } from '../support/hubs.ts';

describe("control over one's conversations", () => {
  const { service, browserOf } = usePushService();
  const listed = async (member, query = '') =>
    idsOf(await dataOf(member.get(`/api/Chat/conversations?${query}`)));

  it("delivers a stranger's message as a request, with no push or receipt until it is accepted", async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const [browser, hub] = [await browserOf(ann), await connect(bob, '/hubs/chat')];
    const { conversationId: id } = await tell(bob, ann);
    await service.settled();
    const readByAnn = async () =>
      (await conversationOf(bob, id)).members.find((each) => each.id === ann.id).readSequence;
    expect(await dataOf(ann.post(`${conversationUrl(id)}/read`))).to.include({
      isRequest: true,
      unreadCount: 0,
    });
    expect([await listed(ann, 'isRequest=true'), await listed(bob, 'isRequest=true')]).to.deep.equal([
      [id],
      [],
    ]);
    await tell(bob, ann, 'Again');
    await hub.heard('ReceiveMessage', ({ content }) => content === 'Again');
    await service.settled();
    expect([browser.received, hub.all('MessageRead'), await readByAnn()]).to.deep.equal([[], [], 0]);

    expect((await dataOf(ann.post(`${conversationUrl(id)}/accept`))).isRequest).to.equal(false);
    await dataOf(ann.post(`${conversationUrl(id)}/read`));
    await tell(bob, ann);
    await service.settled();
    expect([browser.received.length, await readByAnn()]).to.deep.equal([1, 2]);
  });

  it('takes a reply as acceptance', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    await tell(bob, ann);
    expect((await conversationOf(ann, (await tell(ann, bob)).conversationId)).isRequest).to.equal(false);
  });

  it('archives and deletes for the caller alone, until the next message', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const { conversationId: id } = await tell(bob, ann, 'One');
    const archive = `${conversationUrl(id)}/archive`;
    await dataOf(ann.post(archive));
    expect([await listed(ann), await listed(ann, 'isArchived=true'), await listed(bob)]).to.deep.equal([
      [],
      [id],
      [id],
    ]);
    await dataOf(ann.delete(archive));
    expect(await listed(ann)).to.deep.equal([id]);
    await dataOf(ann.post(archive));
    await tell(bob, ann, 'Two');
    expect(await listed(ann)).to.deep.equal([id]);

    await dataOf(ann.delete(conversationUrl(id)));
    expect([await listed(ann), (await dataOf(ann.get('/api/Chat/unread-count'))).unreadCount]).to.deep.equal([
      [],
      0,
    ]);
    await tell(bob, ann, 'Three');
    expect([await listed(ann), contentsOf(await historyOf(ann, id))]).to.deep.equal([[id], ['Three']]);
    expect(await historyOf(bob, id)).to.have.length(3);
  });

  it('puts back nobody who left, until they agree', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    const group = await startGroup(bob, [ann]);
    const [seat, accept] = [
      `/api/Chat/groups/${group.id}/members/${ann.id}`,
      `${conversationUrl(group.id)}/accept`,
    ];
    await dataOf(ann.delete(seat));
    expect([await statusOf(ann.post(accept)), await statusOf(cat.post(accept))]).to.deep.equal([404, 404]);
    for (const _ of [1, 2]) expect(idsOf((await dataOf(bob.post(seat))).members)).to.deep.equal([bob.id]);
    await say(bob, group, 'Meanwhile');
    await service.settled();
    expect(await listed(ann)).to.deep.equal([]);
    expect(
      (await noticesOf(ann, 'GroupInvite')).filter(({ about }) => about.kind === 'rejoin'),
    ).to.have.length(1);

    expect(idsOf((await dataOf(ann.post(accept))).members)).to.have.members([ann.id, bob.id]);
    expect(await historyOf(ann, group.id)).to.deep.equal([]);
  });
});
