import { expect } from 'chai';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Profile from '../../src/domain/accounts/profile.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { block, follow } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { useService } from '../support/service.ts';
import { startSmtp } from '../support/smtp.ts';
import { announce, beQuiet, prefer, runWaiting, waitingJobs } from './support.ts';

const JOB = 'send-notification-mail';

describe('notification mail', () => {
  let smtp;
  let admin;
  const service = useService(async () => {
    smtp = await startSmtp();
    return { SMTP_URL: smtp.url, CLIENT_URL: 'https://kith.example' };
  });
  before(async () => {
    admin = await service.staff();
  });
  after(() => smtp.stop());

  const askToBefriend = (member, other) =>
    dataOf(member.post('/api/Friendship/send-request', { toUserId: other.id }));

  async function verified() {
    const member = await service.member('ada');
    await execute(newCommand(service.services, member.id), Profile.stream(member.id), (state) =>
      Profile.verifyEmail(state, member.id),
    );
    return member;
  }

  async function mailOf({ email }) {
    await service.settled();
    return smtp.received.filter(
      ({ recipients, subject }) => recipients.includes(email) && /^Kith: /.test(subject),
    );
  }
  const subjectsOf = async (member) => (await mailOf(member)).map(({ subject }) => subject);

  it('tells of a few kinds, with a link, and keeps names as text', async () => {
    const [ada, bo] = [await verified(), await service.member('bo', { fullName: '<b>Bo</b>' })];
    await follow(bo, ada);
    await askToBefriend(bo, ada);
    const [mail, ...others] = await mailOf(ada);
    expect([mail.subject, others]).to.deep.equal(['Kith: Friend request', []]);
    expect(mail.text).to.include('<b>Bo</b> wants to be your friend.');
    expect(mail.text).to.include('https://kith.example/friends/requests');
    expect(mail.html).not.to.include('<b>');
  });

  it('is only security alerts for an unverified address, or with emailNotifications off', async () => {
    const [unverified, unwilling] = [await service.member(), await verified()];
    await prefer(unwilling, { emailNotifications: false });
    for (const member of [unverified, unwilling]) {
      await announce(admin, member, 'SystemAnnouncement');
      await announce(admin, member, 'SecurityAlert', { actionUrl: 'app://settings' });
      expect(await subjectsOf(member)).to.deep.equal(['Kith: SecurityAlert']);
    }
  });

  it('can be switched off with one click, but for security alerts', async () => {
    const [ada, bo] = [await verified(), await service.member()];
    await askToBefriend(bo, ada);
    await announce(admin, ada, 'SystemAnnouncement');
    const mails = await mailOf(ada);
    const urls = mails.map(({ headers }) => /^<(.+)>$/.exec(headers['list-unsubscribe'])[1]);
    expect(mails.map(({ headers }) => headers['list-unsubscribe-post'])).to.deep.equal(
      Array(2).fill('List-Unsubscribe=One-Click'),
    );
    expect(mails[0].text).to.include(urls[0]);
    const click = new URLSearchParams('List-Unsubscribe=One-Click');
    expect((await service.anonymous.post(urls[0], click)).status).to.equal(200);

    await announce(admin, ada, 'SystemAnnouncement');
    await announce(admin, ada, 'SecurityAlert');
    const [alert, ...others] = (await mailOf(ada)).slice(2);
    expect([alert.subject, others]).to.deep.equal(['Kith: SecurityAlert', []]);
    expect(alert.headers).not.to.have.property('list-unsubscribe');
  });

  it('waits for the end of quiet hours, unless it is urgent, and is dropped if it no longer applies', async () => {
    const [ada, bo, cy] = [await verified(), ...(await service.members('bo', 'cy'))];
    await beQuiet(service, ada);
    await Promise.all([
      askToBefriend(bo, ada),
      askToBefriend(cy, ada),
      announce(admin, ada, 'SecurityAlert'),
    ]);
    expect(await subjectsOf(ada)).to.deep.equal(['Kith: SecurityAlert']);
    const waits = (await waitingJobs(service, JOB)).map(({ seconds }) => seconds > 1600 && seconds <= 1800);
    expect(waits).to.deep.equal([true, true]);

    await block(ada, cy);
    service.clock.advance(HOUR);
    await runWaiting(service, JOB);
    const [, ...later] = await mailOf(ada);
    expect(later.map(({ text }) => text.split('\n')[0])).to.deep.equal(['bo Test wants to be your friend.']);
  });

  it('is sent once after a passing failure of the mail server', async () => {
    const ada = await verified();
    await service.settled();
    smtp.answerNext('content', 451);
    await announce(admin, ada, 'SystemAnnouncement');
    await service.settled();
    await runWaiting(service, JOB);
    expect(await subjectsOf(ada)).to.deep.equal(['Kith: SystemAnnouncement']);
  });

  it('stops at twenty an hour, however many attempts they take, but for security alerts', async () => {
    const ada = await verified();
    await service.settled();
    smtp.answerNext('content', 451);
    await Promise.all(Array.from({ length: 22 }, () => announce(admin, ada, 'SystemAnnouncement')));
    await service.settled();
    await runWaiting(service, JOB);
    expect(await mailOf(ada)).to.have.length(20);
    await announce(admin, ada, 'SecurityAlert');
    expect(await mailOf(ada)).to.have.length(21);
  });
});
