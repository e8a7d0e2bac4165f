import { expect } from 'chai';
import sinon from 'sinon';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Profile from '../../src/domain/accounts/profile.ts';
import { droppedOnRestore } from '../../src/jobs/index.ts';
import { HOUR, later, MINUTE } from '../../src/platform/clock.ts';
import { dropJobs } from '../../src/platform/queue/records.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { closeAccount, crowd, isErased } from '../support/members.ts';
import { marker, useService } from '../support/service.ts';
import { ANSWERS, startSmtp } from '../support/smtp.ts';

const PER_MINUTE = 8;

describe('email campaigns', () => {
  let smtp, admin, joinedAfter;
  const service = useService(async () => {
    smtp = await startSmtp();
    return { SMTP_URL: smtp.url, CAMPAIGN_MAILS_PER_MINUTE: String(PER_MINUTE) };
  });
  before(async () => {
    admin = await service.staff();
  });
  // Each test has the whole allowance, and an audience of those whom it makes.
  beforeEach(() => {
    service.clock.advance(2 * MINUTE);
    joinedAfter = service.clock.now().toISOString();
  });
  afterEach(() => {
    sinon.restore();
    smtp.recover();
  });
  after(() => smtp.stop());

  async function verify(member) {
    await execute(newCommand(service.services, member.id), Profile.stream(member.id), (state) =>
      Profile.verifyEmail(state, member.id),
    );
    return member;
  }
  const reader = async (fields) => verify(await service.member('ann', fields));
  const readers = async (size) => Promise.all((await crowd(service, size)).map(verify));

  const content = (fields) => ({ subject: marker(), body: 'News', audience: { joinedAfter }, ...fields });
  const draft = (fields, by = admin) => dataOf(by.post('/api/EmailCampaign', content(fields)));
  const act = ({ id }, action, body, by = admin) => by.post(`/api/EmailCampaign/${id}/${action}`, body);
  const ask = ({ id }, what) => dataOf(admin.get(`/api/EmailCampaign/${id}/${what}`));
  const inHours = (hours) => ({ sendAt: later(service.clock.now(), hours * HOUR) });
  const mailsOf = ({ subject }) =>
    smtp.received.filter((mail) => mail.subject.startsWith(subject.slice(0, 18)));
  const mailed = (campaign) => mailsOf(campaign).flatMap(({ recipients }) => recipients);
  const emailsOf = (members) => members.map(({ email }) => email);
  const wantsMail = async (member) =>
    (await dataOf(member.get('/api/Notification/settings'))).emailNotifications;

  async function send(campaign) {
    await dataOf(act(campaign, 'send'));
    await service.settled();
    return campaign;
  }

  async function pass(milliseconds) {
    service.clock.advance(milliseconds);
    await service.runWaitingJobs();
  }

  it('are drafted, previewed, edited and erased by admins', async () => {
    const campaign = await draft({ body: 'Hello {{ username }},\r\n\r\nfrom {{SiteName}}' });
    const address = `/api/EmailCampaign/${campaign.id}`;
    expect(campaign).to.include({ status: 'Draft', name: campaign.subject });
    expect((await ask(campaign, 'preview')).text).to.include(`Hello ${admin.username},\n\nfrom Kith`);
    expect(await dataOf(admin.put(address, content({ body: 'Other' })))).to.include({ body: 'Other' });
    expect((await admin.put(address, content({ body: 'Hi {{nmae}}' }))).error.message).to.include('{{nmae}}');
    expect(await statusOf((await service.staff('Moderator')).get(address))).to.equal(403);

    expect(await statusOf(admin.delete(address))).to.equal(204);
    expect(await statusOf(admin.get(address))).to.equal(404);
    expect(await isErased(service, campaign.id)).to.equal(true);
  });

  it('go to verified members who allow mail, whose names stay text', async () => {
    const name = '<i>{{username}}</i>$&';
    const [ann, unwilling] = [await reader({ firstName: name, lastName: 'A' }), await reader()];
    await service.member('unverified');
    await dataOf(unwilling.put('/api/Notification/settings', { emailNotifications: false }));
    const campaign = await draft({ subject: `${marker()} for {{firstName}}`, body: 'Dear {{firstName}}' });
    expect(await ask(campaign, 'audience')).to.deep.equal({ count: 1 });

    await send(campaign);
    expect(mailed(campaign)).to.deep.equal([ann.email]);
    const [{ subject, text, html }] = mailsOf(campaign);
    expect(subject).to.include(`for ${name}`);
    expect(text).to.include(`Dear ${name}`);
    expect(html).to.include('Dear &lt;i&gt;').and.not.include('<i>');
    expect(await ask(campaign, 'statistics')).to.include({ status: 'Sent', audienceSize: 1, sent: 1 });
    expect(await statusOf(act(campaign, 'send'))).to.equal(409);
  });

  it('unsubscribe on a POST in either encoding, and never on a GET', async () => {
    const [ann, bo] = [await reader(), await reader()];
    const campaign = await send(await draft());
    const mailTo = ({ email }) => mailsOf(campaign).find(({ recipients }) => recipients.includes(email));
    const urlOf = (member) => /^<(.+)>$/.exec(mailTo(member).headers['list-unsubscribe'])[1];
    const { anonymous } = service;
    expect(mailTo(ann).headers['list-unsubscribe-post']).to.equal('List-Unsubscribe=One-Click');
    expect(mailTo(ann).text).to.include(urlOf(ann));

    expect((await anonymous.get(urlOf(ann))).bytes.toString()).to.include('<form method="post">');
    expect(await statusOf(anonymous.post(urlOf(bo).replace(bo.id, ann.id)))).to.equal(400);
    expect(await wantsMail(ann)).to.equal(true);

    const multipart = new FormData();
    multipart.set('List-Unsubscribe', 'One-Click');
    const urlencoded = new URLSearchParams(multipart);
    for (const [member, body] of [
      [ann, urlencoded],
      [ann, urlencoded],
      [bo, multipart],
    ]) {
      expect(await statusOf(anonymous.post(urlOf(member), body))).to.equal(200);
      expect(await wantsMail(member)).to.equal(false);
    }
    await closeAccount(service, bo);
    expect(await statusOf(anonymous.post(urlOf(bo)))).to.equal(200);
    expect(await ask(campaign, 'statistics')).to.include({ sent: 2, unsubscribed: 2 });
  });

  it('go out at the last time set, even if their admin has left', async () => {
    const [ann, leaver] = [await reader(), await service.staff()];
    const [campaign, heldBack] = [await draft({}, leaver), await draft()];
    expect(await statusOf(act(campaign, 'schedule', inHours(-1)))).to.equal(400);
    for (const hours of [1, 3]) await dataOf(act(campaign, 'schedule', inHours(hours), leaver));
    await dataOf(act(heldBack, 'schedule', inHours(1)));
    await dataOf(act(heldBack, 'unschedule'));
    await closeAccount(service, leaver);

    await pass(2 * HOUR);
    expect(mailed(campaign)).to.deep.equal([]);
    await pass(HOUR);
    expect([mailed(campaign), mailed(heldBack)]).to.deep.equal([[ann.email], []]);
  });

  it('share one limit a minute, across a restart, and stop when cancelled', async () => {
    const everyone = await readers(PER_MINUTE + 2);
    const [first, second] = [await send(await draft()), await send(await draft())];
    await service.restart();
    await pass(0);
    expect([mailed(first).length, mailed(second).length]).to.deep.equal([PER_MINUTE, 0]);

    await dataOf(act(second, 'cancel'));
    await pass(MINUTE);
    expect(mailed(first)).to.have.members(emailsOf(everyone));
    expect(mailed(second)).to.deep.equal([]);
  });

  it('count a refusal, and come back to a mailbox that put them off', async () => {
    await readers(3);
    smtp.answerNext(...ANSWERS.noSuchUser);
    smtp.answerNext('content', '452 4.2.2');
    const campaign = await send(await draft());
    expect(await ask(campaign, 'statistics')).to.include({
      status: 'Sending',
      sent: 1,
      refused: 1,
      deferred: 1,
    });
    await pass(MINUTE);
    expect(await ask(campaign, 'statistics')).to.include({
      status: 'Sent',
      sent: 2,
      refused: 1,
      deferred: 0,
    });
  });

  for (const trouble of ['relayDenied', 'dailyQuota', 'unverifiedSender']) {
    it(`pause on ${trouble}, say why, and lose nobody`, async () => {
      const everyone = await readers(6);
      smtp.keepAnswering(...ANSWERS[trouble]);
      const campaign = await send(await draft());
      const paused = await dataOf(admin.get(`/api/EmailCampaign/${campaign.id}`));
      expect(paused.status).to.equal('Paused');
      expect(paused.pauseReason).to.include(ANSWERS[trouble][1]);
      expect(await ask(campaign, 'statistics')).to.include({ sent: 0, refused: 0, deferred: 5, failed: 0 });

      smtp.recover();
      service.clock.advance(MINUTE);
      await dataOf(act(campaign, 'resume'));
      await pass(0);
      expect(mailed(campaign)).to.have.members(emailsOf(everyone));
      expect(await ask(campaign, 'statistics')).to.include({ status: 'Sent', sent: 6, pauseReason: null });
    });
  }

  it('outlast a long outage, and go on by themselves', async () => {
    const ann = await reader();
    smtp.keepAnswering(...ANSWERS.dailyQuota);
    const campaign = await send(await draft());
    for (let tries = 0; tries < 8; tries++) await pass(12 * HOUR);
    expect(await ask(campaign, 'statistics')).to.include({ status: 'Paused', deferred: 1, failed: 0 });
    smtp.recover();
    await pass(HOUR);
    expect(mailed(campaign)).to.deep.equal([ann.email]);
  });

  it('repeat only the mail that was in flight when their job broke off', async () => {
    const everyone = await readers(7);
    const { mailer } = service.services;
    const deliver = mailer.send;
    const sending = sinon.stub(mailer, 'send').callsFake(deliver);
    sending.onCall(1).callsFake(async (mail) => {
      await deliver(mail);
      throw new Error('Broken off before it was recorded');
    });
    const campaign = await send(await draft());
    await pass(0);

    const repeated = sending.getCall(1).args[0].to;
    expect(mailed(campaign)).to.have.members([...emailsOf(everyone), repeated]);
    expect(new Set(mailsOf(campaign).map(({ headers }) => headers['message-id'])).size).to.equal(7);
    expect(await ask(campaign, 'statistics')).to.include({ status: 'Sent', sent: 7 });
  });

  it('stand still after a restore, until resumed', async () => {
    const everyone = await readers(PER_MINUTE + 1);
    const campaign = await send(await draft());
    await dropJobs(service.services.db, droppedOnRestore);
    await pass(MINUTE);
    expect(mailed(campaign)).to.have.length(PER_MINUTE);

    await dataOf(act(campaign, 'resume'));
    await service.settled();
    expect(mailed(campaign)).to.have.members(emailsOf(everyone));
  });
});
