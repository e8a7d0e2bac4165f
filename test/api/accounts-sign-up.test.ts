import { expect } from 'chai';
import { DAY } from '../../src/platform/clock.ts';
import { write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { marker, PASSWORD, useService } from '../support/service.ts';
import { startSmtp } from '../support/smtp.ts';

describe('signing up', () => {
  let smtp;
  const kith = useService(async () => {
    smtp = await startSmtp();
    return { SMTP_URL: smtp.url, NEWCOMER_HOURS: '', VERIFICATION_MAIL: '' };
  });
  let admin;
  let moderator;
  before(async () => {
    [admin, moderator] = [await kith.staff(), await kith.staff('Moderator')];
  });
  afterEach(() => admin.delete('/api/ApplicationSettings'));
  after(() => smtp.stop());

  const choose = (settings) => dataOf(admin.put('/api/ApplicationSettings', settings));
  function register(fields = {}, headers = undefined) {
    const username = marker();
    const identity = {
      username,
      email: `${username}@example.com`,
      password: PASSWORD,
      fullName: 'A Visitor',
    };
    return kith.anonymous.post('/api/Authentication/register', { ...identity, ...fields }, headers);
  }
  const logIn = (email) => kith.anonymous.post('/api/Authentication/login', { email, password: PASSWORD });
  async function mailsTo(email) {
    await kith.settled();
    return smtp.received.filter(({ recipients }) => recipients.join().includes(email));
  }

  it('sends the verification mail, and keeps the limits on until it is followed', async () => {
    const member = await kith.member();
    const [mail] = await mailsTo(member.email);
    const isNewcomer = async () =>
      (await dataOf(moderator.get(`/api/Moderation/users/${member.id}`))).isNewcomer;
    const token = /token=([\w-]+)/.exec(mail.text)[1];
    await choose({ newcomerHours: 1 });
    kith.clock.advance(DAY / 2);
    expect([await isNewcomer(), await statusOf(member.post('/api/invitations', {}))]).to.deep.equal([
      true,
      403,
    ]);
    await dataOf(kith.anonymous.post('/api/Authentication/verify-email', { token }));
    expect(await isNewcomer()).to.equal(false);
  });

  it('keeps whoever awaits approval out, and out of sight, until the staff decide', async () => {
    await choose({ registrationMode: 'approval' });
    const emails = ['welcome@example.com', 'unwelcome@example.com'];
    const [welcome, unwelcome] = await Promise.all(emails.map((email) => dataOf(register({ email }))));
    expect(welcome).to.have.keys('awaitsApproval', 'user');
    const { status, error } = await logIn(emails[0]);
    expect([status, error.appealToken, error.message.includes('awaits approval')]).to.deep.equal([
      403,
      undefined,
      true,
    ]);
    expect(await statusOf(admin.get(`/api/Authentication/user/${welcome.user.id}`))).to.equal(404);
    expect(await dataOf(moderator.get('/api/Moderation/users?status=Waiting'))).to.have.length(2);

    const decide = ({ user }, verb) =>
      statusOf(moderator.post(`/api/Moderation/users/${user.id}/${verb}`, {}));
    expect([
      await decide(welcome, 'approve'),
      await decide(unwelcome, 'decline'),
      await decide(welcome, 'decline'),
    ]).to.deep.equal([200, 200, 409]);
    expect([await statusOf(logIn(emails[0])), await statusOf(logIn(emails[1]))]).to.deep.equal([200, 401]);
    expect((await mailsTo('welcome@example.com')).map(({ subject }) => subject).join())
      .to.match(/approved/)
      .and.match(/declined/);
  });

  it('takes an invitation as often as it allows, even in a race, and not once it is withdrawn or old', async () => {
    await choose({ registrationMode: 'invite' });
    const invite = (fields) => dataOf(moderator.post('/api/invitations', fields));
    const use = ({ code }) => statusOf(register({ inviteCode: code }));
    const [twice, withdrawn, old] = [
      await invite({ maxUses: 2 }),
      await invite({}),
      await invite({ days: 1 }),
    ];
    expect(await Promise.all([twice, twice, twice].map(use))).to.have.members([201, 201, 400]);
    await dataOf(moderator.delete(`/api/invitations/${withdrawn.id}`));
    expect([await use({}), await use({ code: old.id }), await use(withdrawn)]).to.deep.equal([400, 400, 400]);
    kith.clock.advance(DAY);
    expect(await use(old)).to.equal(400);
  });

  it('refuses blocked domains, addresses and links, however they are written', async () => {
    const member = await kith.member();
    const lists = await dataOf(
      moderator.put('/api/Moderation/blocklists', {
        emailDomains: ['@Junk.example'],
        addressRanges: '203.0.113.0/24, 2001:db8::/32',
        linkDomains: ['https://bücher.example/offer'],
      }),
    );
    expect([lists.emailDomains, lists.linkDomains]).to.deep.equal([
      ['junk.example'],
      ['xn--bcher-kva.example'],
    ]);
    const post = (caption) => member.post(`/api/Post/users/${member.id}`, { caption });
    const attempts = [
      register({ email: 'a@MAIL.junk.example' }),
      register({ email: 'a@notjunk.example' }),
      ...['203.0.113.9', '::ffff:203.0.113.9', '2001:db8::1'].map((address) =>
        register({}, { 'x-forwarded-for': address }),
      ),
      post('See www.BÜCHER.example.'),
      post('https://fine.example@xn--bcher-kva.example/x'),
      member.put('/api/Authentication/update-profile', { bio: 'bücher．example' }),
      post('https://fine.example'),
      moderator.put('/api/Moderation/blocklists', { addressRanges: ['everywhere'] }),
    ];
    expect(await Promise.all(attempts.map(statusOf))).to.deep.equal([
      400, 201, 403, 403, 403, 400, 400, 400, 201, 400,
    ]);
    const found = await dataOf(
      moderator.get('/api/Moderation/users?link=fine.example&emailDomain=example.com'),
    );
    expect(found.map(({ id }) => id)).to.deep.equal([member.id]);
  });

  it('refuses a child, and shows visitors nothing on a site for members only', async () => {
    const bornAgo = (years) => ({ dateOfBirth: `${kith.clock.now().getUTCFullYear() - years}-01-01` });
    expect([await statusOf(register(bornAgo(12))), await statusOf(register(bornAgo(13)))]).to.deep.equal([
      400, 201,
    ]);
    const paths = [`/api/Post/${(await write(admin)).id}`, '/api/Blog', '/sitemap.xml'];
    const statuses = () => Promise.all(paths.map((path) => statusOf(kith.anonymous.get(path))));
    expect(await statuses()).to.deep.equal([200, 200, 200]);
    await choose({ membersOnly: true });
    expect([await statuses(), await statusOf(admin.get(paths[0]))]).to.deep.equal([[401, 401, 401], 200]);
  });
});
