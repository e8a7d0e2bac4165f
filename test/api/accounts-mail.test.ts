import { cp, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { AUTH } from '../support/accounts.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { closeAccount } from '../support/members.ts';
import { scratchFolder } from '../support/postgres.ts';
import { useService } from '../support/service.ts';
import { ANSWERS, readMail, startSmtp } from '../support/smtp.ts';

describe('mailed links that cannot be sent', () => {
  let smtp;
  const kith = useService(async () => {
    smtp = await startSmtp();
    return { SMTP_URL: smtp.url };
  });
  after(() => smtp.stop());

  const mailsTo = ({ email }) => smtp.received.filter(({ recipients }) => recipients.includes(email));
  const forgot = ({ email }) => kith.anonymous.post(`${AUTH}/forgot-password`, { email });
  const verify = (member) => member.post(`${AUTH}/send-verification-email`);

  it('wait among the jobs with their reason, and come once the server relays', async () => {
    const [ann, admin] = [await kith.member(), await kith.staff()];
    smtp.keepAnswering(...ANSWERS.relayDenied);
    await dataOf(forgot(ann));
    await kith.settled();
    expect(JSON.stringify(await dataOf(admin.get('/api/admin/jobs')))).to.include('554 5.7.1');
    smtp.recover();
    await kith.runWaitingJobs();
    expect(mailsTo(ann)).to.have.length(1);
  });

  it('do not count among the three an hour', async () => {
    const ann = await kith.member();
    async function askForBoth() {
      await Promise.all([dataOf(forgot(ann)), dataOf(verify(ann))]);
      await kith.settled();
    }
    smtp.keepAnswering(...ANSWERS.disabledMailbox);
    for (let tries = 0; tries < 3; tries++) await askForBoth();
    smtp.recover();
    for (let tries = 0; tries < 3; tries++) await askForBoth();
    expect(mailsTo(ann)).to.have.length(6);
    expect(await statusOf(verify(ann))).to.equal(429);
  });
});

describe('the outbox', () => {
  const kith = useService();

  async function recipients() {
    await kith.settled();
    const folder = join(kith.env.DATA_DIR, 'outbox');
    const files = await Promise.all(
      (await readdir(folder)).map((name) => readFile(join(folder, name), 'utf8')),
    );
    return files.map((file) => readMail(file).headers.to);
  }

  it("loses a member's mail when they close their account", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    for (const member of [ann, bob]) await dataOf(member.post(`${AUTH}/send-verification-email`));
    expect(await recipients()).to.have.members([ann.email, bob.email]);
    await closeAccount(kith, ann);
    expect(await recipients()).to.deep.equal([bob.email]);
  });

  it('loses it on a node that did not erase the account too', async () => {
    const [cat, dan] = await kith.members('cat', 'dan');
    for (const member of [cat, dan]) await dataOf(member.post(`${AUTH}/send-verification-email`));
    await kith.settled();
    const [folder, elsewhere] = [join(kith.env.DATA_DIR, 'outbox'), await scratchFolder()];
    await cp(folder, elsewhere, { recursive: true });
    await closeAccount(kith, cat);
    await cp(elsewhere, folder, { recursive: true });
    expect(await recipients()).to.include(cat.email);
    await kith.restart();
    await eventually(async () =>
      expect(await recipients())
        .to.include(dan.email)
        .and.not.include(cat.email),
    );
  });
});
