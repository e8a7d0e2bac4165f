import { expect } from 'chai';
import { block, idsOf, notificationsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { closeAccount, isErased } from '../support/members.ts';
import { marker, useService } from '../support/service.ts';

describe('support tickets', () => {
  const service = useService();
  let admin, moderator, ann, bo;
  before(async () => {
    [admin, moderator] = [await service.staff(), await service.staff('Moderator')];
    [ann, bo] = await service.members('ann', 'bo');
  });

  const open = (author, fields) =>
    dataOf(author.post('/api/tickets', { subject: marker(), description: marker(), ...fields }));
  const act = (member, { id }, action, body) => member.post(`/api/tickets/${id}/${action}`, body);
  const say = (member, { id }, content, isInternal) =>
    member.post('/api/ticket-comments', { ticketId: id, content, isInternal });
  const read = (member, { id }) => member.get(`/api/tickets/${id}`);
  const comments = (member, { id }) => member.get(`/api/ticket-comments/ticket/${id}`);
  const listed = async (member, query = '') => idsOf(await dataOf(member.get(`/api/tickets?${query}`)));

  async function toldOf(member, { id }) {
    await service.settled();
    const about = (await notificationsOf(member)).map(({ actionData }) => JSON.parse(actionData));
    return about.filter(({ ticketId }) => ticketId === id).map(({ kind }) => kind);
  }

  it('are private to their author and the staff', async () => {
    const ticket = await open(ann);
    expect(ticket).to.include({ status: 'Open', priority: 'Normal', assignee: null });
    const tries = [read(bo, ticket), comments(bo, ticket), say(bo, ticket, 'Hi'), act(bo, ticket, 'resolve')];
    expect(await Promise.all(tries.map(statusOf))).to.deep.equal([404, 404, 404, 404]);
    expect(await listed(bo, `authorId=${ann.id}`)).to.deep.equal([]);
    expect([await listed(ann), await listed(moderator)]).to.deep.equal([[ticket.id], [ticket.id]]);
  });

  it('are assigned, prioritised, resolved and reopened', async () => {
    const ticket = await open(ann);
    expect(await statusOf(act(ann, ticket, 'assign'))).to.equal(403);
    expect(await statusOf(act(ann, ticket, 'prioritise', { priority: 'High' }))).to.equal(403);
    expect(await statusOf(act(admin, ticket, 'assign', { assigneeId: bo.id }))).to.equal(400);

    const taken = await dataOf(act(moderator, ticket, 'assign'));
    expect([taken.status, taken.assignee.id]).to.deep.equal(['InProgress', moderator.id]);
    await dataOf(act(moderator, ticket, 'prioritise', { priority: 'urgent' }));
    await open(bo, { priority: 'High' });
    expect((await listed(admin, 'sortBy=priority'))[0]).to.equal(ticket.id);
    expect(await listed(admin, `status=inprogress&assigneeId=${moderator.id}`)).to.deep.equal([ticket.id]);

    expect(await dataOf(act(moderator, ticket, 'resolve'))).to.include({ status: 'Resolved' });
    expect(await statusOf(say(ann, ticket, 'But'))).to.equal(409);
    expect(await dataOf(act(ann, ticket, 'reopen'))).to.include({ status: 'InProgress', resolvedAt: null });
    expect(await dataOf(act(admin, ticket, 'unassign'))).to.include({ status: 'Open' });
  });

  it('tell the other side each time, in spite of a block, and quote nothing', async () => {
    await block(bo, moderator);
    const ticket = await open(bo);
    await service.settled();
    await dataOf(act(admin, ticket, 'assign', { assigneeId: moderator.id }));
    const answer = marker();
    await dataOf(say(moderator, ticket, answer));
    await dataOf(say(moderator, ticket, 'And this'));
    await dataOf(act(moderator, ticket, 'resolve'));
    await dataOf(act(bo, ticket, 'reopen'));

    expect(await toldOf(bo, ticket)).to.have.members(['ticketComment', 'ticketComment', 'ticketResolved']);
    expect(await toldOf(moderator, ticket)).to.have.members([
      'ticketOpened',
      'ticketAssigned',
      'ticketReopened',
    ]);
    expect(await toldOf(admin, ticket)).to.deep.equal(['ticketOpened']);
    const told = JSON.stringify([await notificationsOf(bo), await notificationsOf(moderator)]);
    for (const text of [answer, ticket.subject, ticket.description]) expect(told).not.to.include(text);
  });

  for (const [who, author] of [
    ['a member', () => ann],
    ['one of the staff', () => moderator],
  ]) {
    it(`show no trace of a note to an author who is ${who}`, async () => {
      const ticket = await open(author());
      await dataOf(say(admin, ticket, 'Looking into it'));
      await open(author());
      async function allSeen() {
        await service.settled();
        const calls = [
          read(author(), ticket),
          comments(author(), ticket),
          author().get('/api/tickets?sortBy=updatedAt'),
        ];
        return [...(await Promise.all(calls)).map(({ body }) => body), await notificationsOf(author())];
      }
      const before = await allSeen();

      await dataOf(say(admin, ticket, 'Third time this week', true));
      expect(await allSeen()).to.deep.equal(before);
      expect(await statusOf(say(author(), ticket, 'Psst', true))).to.equal(403);
      expect((await dataOf(comments(admin, ticket))).map(({ isInternal }) => isInternal)).to.deep.equal([
        false,
        true,
      ]);
      expect((await dataOf(read(admin, ticket))).commentCount).to.equal(2);
    });
  }

  it('keep the replies of one who leaves the staff, and go back in the queue', async () => {
    const leaver = await service.staff('Moderator');
    const ticket = await open(ann);
    await dataOf(act(leaver, ticket, 'assign'));
    await dataOf(say(leaver, ticket, 'Try again now'));
    await closeAccount(service, leaver);

    const [reply] = await dataOf(comments(ann, ticket));
    expect(reply).to.include({ content: 'Try again now', author: null, isFromStaff: true });
    expect(await dataOf(read(ann, ticket))).to.include({ status: 'Open', assignee: null });
    await dataOf(say(ann, ticket, 'Anyone?'));
    expect(await toldOf(moderator, ticket)).to.include('ticketComment');
  });

  it("go with their author's account, replies and notes too", async () => {
    const leaver = await service.member('cy');
    const ticket = await open(leaver);
    await dataOf(say(admin, ticket, 'About Cy', true));
    await closeAccount(service, leaver);

    expect(await statusOf(read(admin, ticket))).to.equal(404);
    expect(await service.sql('select from ticket_comments where ticket_id = $1', [ticket.id])).to.deep.equal(
      [],
    );
    expect(await isErased(service, ticket.id)).to.equal(true);
  });
});
