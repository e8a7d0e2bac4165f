import { mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { checkMail } from '../../src/cli/doctor/mail.ts';
import { Unavailable } from '../../src/platform/errors.ts';
import { createMailer, MailRefused } from '../../src/platform/mail/index.ts';
import { rejection } from '../support/eventually.ts';
import { ANSWERS, readMail, startSmtp } from '../support/smtp.ts';

const from = 'Kith <hello@kith.example>';
const message = {
  id: 'welcome-1',
  to: 'member@example.org',
  subject: 'Grüße 👋',
  paragraphs: ['One\r\ntwo', '你好'],
  action: { label: 'Open', url: 'https://kith.example/?a=1&b=2' },
  headers: { 'List-Unsubscribe': `<https://kith.example/leave?token=${'t'.repeat(120)}>` },
};

describe('mail over SMTP', () => {
  let smtp;
  const send = (changes = {}, options = {}) =>
    createMailer({ from, folder: '', smtpUrl: smtp.url, ...options }).send({ ...message, ...changes });

  beforeEach(async () => {
    smtp = await startSmtp();
  });
  afterEach(() => smtp.stop());

  it('arrives as text and HTML', async () => {
    await send();
    const [mail] = smtp.received;
    expect(mail.recipients).to.eql([message.to]);
    expect(mail.headers).to.include({
      from,
      subject: message.subject,
      'message-id': '<welcome-1@kith.example>',
      'list-unsubscribe': message.headers['List-Unsubscribe'],
    });
    expect(mail.text).to.equal('One\ntwo\n\n你好\n\nOpen:\nhttps://kith.example/?a=1&b=2');
    expect(mail.html).to.include('>One<br>two</p>').and.include('href="https://kith.example/?a=1&amp;b=2"');
  });

  it("keeps members' text as text", async () => {
    const typed = '<img src=x> =?utf-8?B?SGk=?=\r\nBcc: other@example.org\r\n.\r\nQUIT';
    const action = { ...message.action, label: typed };
    await send({ subject: typed, paragraphs: [typed], action, headers: { 'X-Note': typed } });
    const [mail] = smtp.received;
    const line = typed.replaceAll('\r\n', ' ');
    expect(mail.recipients).to.eql([message.to]);
    expect(mail.headers).to.include({ subject: line, 'x-note': line }).and.not.have.property('bcc');
    expect(mail.text).to.include(typed.replaceAll('\r\n', '\n'));
    expect(mail.html).to.include('&lt;img src=x&gt;').and.not.include('<img');
  });

  it('refuses a second recipient, a link that is not for the web, and headers that are its own', async () => {
    const faults = [
      { to: 'a@example.org, b@example.org' },
      { to: 'a@example.org\r\nBcc: b' },
      { to: '' },
      { action: { label: 'Open', url: 'javascript:void(0)' } },
      { headers: { Bcc: 'b@example.org' } },
      { headers: { 'X-A: b\r\nX-C': 'd' } },
    ];
    for (const fault of faults) expect(await rejection(send(fault))).to.be.instanceOf(MailRefused);
    expect(smtp.received).to.eql([]);
  });

  const answers = [
    [...ANSWERS.noSuchUser, MailRefused],
    [...ANSWERS.disabledMailbox, MailRefused],
    [...ANSWERS.fullMailbox, Unavailable],
    [...ANSWERS.relayDenied, Unavailable],
    [...ANSWERS.unknownSenderDomain, Unavailable],
    [...ANSWERS.dailyQuota, Unavailable],
    [...ANSWERS.unverifiedSender, Unavailable],
    ['recipient', 550, Unavailable],
    ['recipient', 450, Unavailable],
    ['content', 451, Unavailable],
    ['recipient', 530, Unavailable],
    ['sender', 553, Unavailable],
  ];
  for (const [step, code, kind] of answers) {
    it(`takes ${code} to the ${step} for ${kind.name}, and keeps the address out of the error`, async () => {
      smtp.answerNext(step, code);
      const error = await rejection(send());
      expect(error).to.be.instanceOf(kind);
      expect(error.message).to.include(`${code} Not for`).and.not.include('@');
    });
  }

  // This name reaches the same server, and is not a loopback address.
  const asRemote = (url) => url.replace('127.0.0.1', '0.0.0.0');

  it('gives no password to a remote server that offers no TLS, unless the address allows it', async () => {
    const error = await rejection(send({}, { smtpUrl: asRemote(smtp.url) }));
    expect(error).to.be.instanceOf(Unavailable).with.property('message').that.includes('TLS');
    expect(smtp.logins).to.eql([]);
    await send({}, { smtpUrl: `${asRemote(smtp.url)}?requireTLS=false` });
    expect(smtp.received).to.have.length(1);
  });

  it('takes a self-signed certificate on loopback only', async () => {
    await smtp.stop();
    smtp = await startSmtp({ offersTls: true });
    expect((await rejection(send({}, { smtpUrl: asRemote(smtp.url) }))).message).to.include('certificate');
    await send();
    expect(smtp.logins).to.eql([{ isEncrypted: true }]);
  });

  it('is tried by the doctor, who sends nothing', async () => {
    const verdict = async (SMTP_URL) => (await checkMail({ SMTP_URL }))[0].verdict;
    const urls = [smtp.url, smtp.url.replace('p%40ss', 'wrong'), asRemote(smtp.url)];
    expect(await Promise.all(urls.map(verdict))).to.eql(['ok', 'problem', 'problem']);
    expect(smtp.received).to.eql([]);
  });

  it('takes a wrong password and a silent server for passing faults', async () => {
    const wrongLogin = await rejection(send({}, { smtpUrl: smtp.url.replace('p%40ss', 'wrong') }));
    expect(wrongLogin).to.be.instanceOf(Unavailable).with.property('message').that.includes('535');
    smtp.answerNext('content', 'silence');
    const silence = await rejection(send({}, { timeoutMs: 400 }));
    expect(silence)
      .to.be.instanceOf(Unavailable)
      .with.property('message')
      .that.matches(/timeout|greeting/i);
  });
});

describe('mail in a folder', () => {
  let root;
  let folder;

  beforeEach(async () => {
    root = await mkdtemp(join(tmpdir(), 'kith-mail-'));
    folder = join(root, 'outbox');
  });
  afterEach(() => rm(root, { recursive: true }));

  it('is one owner-only file however often it is sent', async () => {
    const mailer = createMailer({ from, folder });
    await Promise.all([mailer.send(message), mailer.send(message)]);
    await mailer.send({ ...message, subject: 'Again' });
    const file = join(folder, 'welcome-1.eml');
    expect(await readdir(folder)).to.eql(['welcome-1.eml']);
    expect(readMail(await readFile(file, 'utf8')).headers).to.include({ subject: 'Again', to: message.to });
    expect((await stat(file)).mode & 0o777).to.equal(0o600);
    expect((await stat(folder)).mode & 0o777).to.equal(0o700);
  });

  it('stays in the folder whatever its id', async () => {
    for (const id of ['../a', '..:a']) await createMailer({ from, folder }).send({ ...message, id });
    expect(await readdir(root)).to.eql(['outbox']);
    expect(await readdir(folder)).to.have.length(2);
  });

  it('is removed by its recipient, however the address is spelled', async () => {
    const mailer = createMailer({ from, folder });
    await mailer.forget([message.to]);
    const gone = [
      'Member@Example.org',
      'ann@bücher.example',
      'zoë@example.org',
      `${'a'.repeat(90)}@example.org`,
    ];
    for (const [id, to] of gone.entries()) await mailer.send({ ...message, id: String(id), to });
    await mailer.send({ ...message, to: 'other@example.org', paragraphs: [`To: ${message.to}`] });
    await mailer.forget(gone.map((address) => address.toLowerCase()));
    expect(await readdir(folder)).to.eql(['welcome-1.eml']);
  });

  it('can be tried again when the folder cannot be written', async () => {
    await writeFile(folder, '');
    expect(await rejection(createMailer({ from, folder }).send(message))).to.be.instanceOf(Unavailable);
  });
});
