import { expect } from 'chai';
import { idsOf, notificationsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { closeAccount, isErased } from '../support/members.ts';
import { marker, useService } from '../support/service.ts';
import { startSmtp } from '../support/smtp.ts';

describe('the contact form', () => {
  let smtp, admin;
  const service = useService(async () => {
    smtp = await startSmtp();
    return { SMTP_URL: smtp.url };
  });
  before(async () => {
    admin = await service.staff();
    await service.settled();
  });
  after(() => smtp.stop());

  const send = (fields) =>
    service.anonymous.post('/api/Contact', {
      name: 'Ann',
      email: 'ann@example.org',
      message: 'Hello',
      ...fields,
    });
  const read = (id) => admin.get(`/api/Contact/${id}`);

  async function reply(by, id, message) {
    await dataOf(by.post(`/api/Contact/${id}/reply`, { message }));
    await service.settled();
  }

  it('takes a message from anyone, for admins alone to read', async () => {
    const [name, message] = [marker(), marker()];
    const { id } = await dataOf(send({ name, message }));
    expect((await dataOf(admin.get('/api/Contact')))[0]).to.include({ id, name, message, isAnswered: false });
    await service.settled();
    const told = JSON.stringify(await notificationsOf(admin));
    expect(told).to.include(id).and.not.include(name).and.not.include(message);

    expect(await statusOf(service.anonymous.get(`/api/Contact/${id}`))).to.equal(401);
    expect(await statusOf((await service.member()).get('/api/Contact'))).to.equal(403);
    expect((await send({ email: 'a@example.org, b@example.org' })).error.details).to.have.keys('email');
  });

  it("mails a reply, as text, which outlives its admin's account", async () => {
    const leaver = await service.staff();
    const { id } = await dataOf(send({ email: 'bo@example.org' }));
    await reply(leaver, id, 'Use <b>this</b>');
    await closeAccount(service, leaver);

    const [mail, ...others] = smtp.received.filter(({ recipients }) => recipients.includes('bo@example.org'));
    expect([mail.text, others]).to.deep.equal(['Use <b>this</b>', []]);
    expect(mail.html).to.include('&lt;b&gt;');
    expect((await dataOf(read(id))).replies[0]).to.include({ message: 'Use <b>this</b>', status: 'Sent' });
    expect(idsOf(await dataOf(admin.get('/api/Contact?isAnswered=true')))).to.deep.equal([id]);
  });

  it('shows a reply that was refused, and retries one that was put off', async () => {
    const { id } = await dataOf(send());
    const statuses = async () => (await dataOf(read(id))).replies.map(({ status }) => status);
    for (const code of ['550 5.1.1', 451]) {
      smtp.answerNext('recipient', code);
      await reply(admin, id, 'Hello again');
    }
    await service.runWaitingJobs();
    expect(await statuses()).to.deep.equal(['Refused', 'Sent']);
  });

  it('erases a message and its replies', async () => {
    const { id } = await dataOf(send());
    await reply(admin, id, 'Done');
    expect(await statusOf(admin.delete(`/api/Contact/${id}`))).to.equal(204);
    expect(await statusOf(read(id))).to.equal(404);
    expect(await statusOf(admin.post(`/api/Contact/${id}/reply`, { message: 'Late' }))).to.equal(404);
    expect(await service.sql('select from contact_replies where message_id = $1', [id])).to.deep.equal([]);
    expect(await isErased(service, id)).to.equal(true);
  });

  it('has a small allowance of its own', async () => {
    await service.restart({ RATE_LIMIT_ANONYMOUS: '20' });
    expect([await statusOf(send()), await statusOf(send()), await statusOf(send())]).to.deep.equal([
      201, 201, 429,
    ]);
    expect(await statusOf(service.anonymous.get('/api/license/public-key'))).to.equal(200);
  });
});
