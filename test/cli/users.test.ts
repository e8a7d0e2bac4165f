import { expect } from 'chai';
import { TOTP } from 'otpauth';
import { AUTH, NEW_PASSWORD } from '../support/accounts.ts';
import { write } from '../support/actions.ts';
import { runCli } from '../support/cli.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';
import { startSmtp } from '../support/smtp.ts';

describe('rescuing and removing accounts', function () {
  this.timeout(120_000);
  let smtp, admin;
  const kith = useService(async () => {
    smtp = await startSmtp();
    return { SMTP_URL: smtp.url };
  });
  before(async () => {
    admin = await kith.staff();
  });
  after(() => smtp.stop());

  const signIn = ({ email, password }) => kith.anonymous.post(`${AUTH}/login`, { email, password });
  const path = ({ id }, act = '') => `/api/admin/users/${id}/${act}`;

  async function mailTo(email) {
    await kith.settled();
    const mails = smtp.received.filter(({ recipients }) => recipients.includes(email));
    return mails.map(({ text }) => text.replace(/\s+/g, ' ')).join('\n');
  }

  async function cli(...args) {
    const { code, stdout, stderr } = await runCli(['users', ...args], { env: kith.env });
    expect(code, stderr).to.equal(0);
    return stdout;
  }

  const ways = {
    'the command line': {
      show: async ({ email }) => JSON.parse(await cli('show', email.toUpperCase(), '--json')),
      act: (act, { email }, body = {}) => cli(act, email, ...Object.values(body)),
      erase: ({ email }) => cli('erase', email),
      actorId: () => undefined,
    },
    'the API': {
      show: (member) => dataOf(admin.get(path(member, 'sign-in'))),
      act: async (act, member, body = {}) =>
        JSON.stringify(await dataOf(admin.post(path(member, act), body))),
      erase: (member) => dataOf(admin.delete(path(member))),
      actorId: () => admin.id,
    },
  };

  for (const [name, { show, act, erase, actorId }] of Object.entries(ways)) {
    it(`through ${name}, brings back a member who has lost mailbox, password and second factor`, async () => {
      const member = await kith.member();
      const { secret } = await dataOf(member.post(`${AUTH}/setup-2fa`));
      const code = new TOTP({ secret }).generate({ timestamp: kith.clock.now().getTime() });
      await dataOf(member.post(`${AUTH}/enable-2fa`, { code }));
      expect(await show(member)).to.include({ twoFactorEnabled: true, hasPassword: true });

      await act('reset-2fa', member);
      expect(await statusOf(member.get(`${AUTH}/me`))).to.equal(401);
      expect(await mailTo(member.email)).to.include('An admin switched two-factor sign-in off');
      const moved = { ...member, email: `new.${member.email}` };
      await act('set-email', member, { email: moved.email });
      const [, token] = /reset-password\?token=([\w-]+)/.exec(await act('reset-password', moved));
      expect(await statusOf(signIn(moved))).to.equal(401);
      await dataOf(kith.anonymous.post(`${AUTH}/reset-password`, { token, newPassword: NEW_PASSWORD }));

      const returned = await kith.logIn({ email: moved.email, password: NEW_PASSWORD });
      expect(await dataOf(returned.get(`${AUTH}/me`))).to.include({
        email: moved.email,
        emailVerified: false,
      });
      expect(await mailTo(member.email)).to.include('This address no longer signs in');
      expect(await mailTo(moved.email))
        .to.include('reset-password?token=')
        .and.include('verify-email?token=');
      await kith.member('heir', { email: member.email });
      const acts = await dataOf(admin.get(`/api/admin/audit?userId=${member.id}&sortOrder=asc`));
      expect(
        acts
          .filter(({ type }) => /^(Second|Password|Account)/.test(type))
          .map(({ type, actor }) => [type, actor?.id]),
      ).to.deep.equal([
        ['SecondFactorRemoved', actorId()],
        ['PasswordWithdrawn', actorId()],
      ]);
    });

    it(`through ${name}, suspends, reinstates and erases, and tells the member each time`, async () => {
      const member = await kith.member();
      const post = await write(member);
      await act('suspend', member);
      expect(await statusOf(signIn(member))).to.equal(403);
      expect(await dataOf(admin.get('/api/Moderation/log'))).to.not.be.empty;
      await act('reinstate', member);
      expect(await statusOf(signIn(member))).to.equal(200);
      await kith.settled();
      await erase(member);
      expect(await mailTo(member.email))
        .to.include('have suspended')
        .and.include('have reinstated')
        .and.include('have erased');
      expect([
        await statusOf(signIn(member)),
        await statusOf(admin.get(`/api/Post/${post.id}`)),
      ]).to.deep.equal([401, 404]);
      expect(
        await kith.sql('select from vault_keys where owner_id = $1 and wrapped is not null', [member.id]),
      ).to.be.empty;
    });
  }

  it("refuses a taken email, an admin's own account, a moderator, and the last admin", async () => {
    const [member, moderator] = [await kith.member(), await kith.staff('Moderator')];
    expect(
      await statusOf(admin.post(path(member, 'set-email'), { email: admin.email.toUpperCase() })),
    ).to.equal(409);
    expect(await statusOf(admin.post(path(admin, 'reset-password'), {}))).to.equal(403);
    expect(await statusOf(moderator.post(path(member, 'reset-password'), {}))).to.equal(403);
    expect((await runCli(['users', 'erase', admin.email], { env: kith.env })).code).to.equal(1);
    expect(await mailTo(admin.email)).to.not.include('erased');
  });

  it('erases to the end while no service runs', async () => {
    const member = await kith.member();
    await write(member);
    await kith.kith.stop();
    await cli('erase', member.email);
    const keys = await kith.sql('select from vault_keys where owner_id = $1 and wrapped is not null', [
      member.id,
    ]);
    await kith.start();
    expect(keys).to.be.empty;
  });
});
