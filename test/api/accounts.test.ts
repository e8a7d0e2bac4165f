import { expect } from 'chai';
import { startSession } from '../../src/commands/accounts/sessions.ts';
import { HOUR, SECOND } from '../../src/platform/clock.ts';
import { AUTH, NEW_PASSWORD, useAccounts } from '../support/accounts.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { rejection } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { PASSWORD } from '../support/service.ts';

describe('accounts', () => {
  const { kith, ask, me, isSignedIn, logIn, system, links, resetToken, alerts, refuseNextMail } =
    useAccounts();

  describe('mailed links', () => {
    it('verify an email by the form of their page, once, and not by being opened', async () => {
      const ann = await kith.member();
      await dataOf(ann.post(`${AUTH}/send-verification-email`));
      const [link] = await links(ann);
      const token = link.searchParams.get('token');
      const page = await kith.anonymous.get(link);
      expect(page.headers.get('content-security-policy')).to.include("default-src 'none'");
      expect(String(page.bytes)).to.include(`value="${token}"`);
      expect((await me(ann)).emailVerified).to.equal(false);
      expect(await statusOf(ask('reset-password', { token, newPassword: NEW_PASSWORD }))).to.equal(400);

      expect(await statusOf(kith.anonymous.post(link.pathname, new URLSearchParams({ token })))).to.equal(
        200,
      );
      expect((await me(ann)).emailVerified).to.equal(true);
      expect(await statusOf(ask('verify-email', { token }))).to.equal(400);
      expect(await statusOf(ann.post(`${AUTH}/send-verification-email`))).to.equal(409);
    });

    it('reset a password once, ending every session and socket', async () => {
      const ann = await kith.member();
      const hub = await connect(ann);
      const [older, token] = [await resetToken(ann), await resetToken(ann)];
      expect(JSON.stringify(await kith.sql('select t::text from vault_tokens t'))).not.to.include(token);
      const submit = (newPassword) =>
        kith.anonymous.post('/account/reset-password', new URLSearchParams({ token, newPassword }));
      expect(String((await submit('short')).bytes))
        .to.include('at least 8')
        .and.include(token);

      const rivals = await Promise.all([statusOf(submit(NEW_PASSWORD)), statusOf(submit(NEW_PASSWORD))]);
      expect(rivals, 'a double click').to.deep.equal([200, 200]);
      expect(await statusOf(submit('yet another password'))).to.equal(400);
      await hub.closed;
      expect(await isSignedIn(ann)).to.equal(false);
      expect(await statusOf(ask('refresh-token', ann))).to.equal(401);
      expect(await statusOf(ask('reset-password', { token: older, newPassword: PASSWORD }))).to.equal(400);
      expect(await statusOf(logIn(ann))).to.equal(401);
      expect(await alerts(await kith.logIn({ ...ann, password: NEW_PASSWORD }))).to.deep.equal([
        'passwordReset',
      ]);
    });

    it('do not tell who is known, come three an hour at most, and expire', async () => {
      const ann = await kith.member();
      const emails = ['nobody@example.com', ...Array(6).fill(ann.email.toUpperCase())];
      const answers = await Promise.all(emails.map((email) => ask('forgot-password', { email })));
      expect(new Set(answers.map(({ status, bytes }) => `${status} ${bytes}`)).size).to.equal(1);
      const sent = await links(ann);
      expect(sent).to.have.length(3);
      kith.clock.advance(HOUR + SECOND);
      expect(await statusOf(kith.anonymous.get(sent[0]))).to.equal(400);
      await dataOf(ask('reset-password', { token: await resetToken(ann), newPassword: NEW_PASSWORD }));
    });

    it('arrive after the mail server has been busy', async () => {
      const ann = await kith.member();
      refuseNextMail();
      await dataOf(ask('forgot-password', { email: ann.email }));
      await kith.settled();
      await kith.runWaitingJobs();
      expect(await statusOf(kith.anonymous.get((await links(ann))[0]))).to.equal(200);
      expect(await kith.sql('select from vault_tokens where member_id = $1', [ann.id])).to.have.length(1);
    });
  });

  describe('sessions', () => {
    it('are listed and ended by their owner alone, and a new device is told of once', async () => {
      const [ann, bob] = await kith.members('ann', 'bob');
      await kith.logIn(ann);
      expect(await alerts(ann)).to.deep.equal([]);
      const phone = await kith.logIn(ann, { 'user-agent': 'Phone/1.0' });
      await kith.logIn(ann, { 'user-agent': 'Phone/1.1' });
      expect(await alerts(ann)).to.deep.equal(['newDevice']);

      const sessions = await dataOf(phone.get(`${AUTH}/sessions`));
      expect(sessions).to.have.length(4);
      const { id, userAgent } = sessions.find(({ isCurrent }) => isCurrent);
      expect(userAgent).to.equal('Phone/1.0');
      expect(await statusOf(bob.delete(`${AUTH}/sessions/${id}`))).to.equal(404);
      expect(await statusOf(ann.delete(`${AUTH}/sessions/${id}`))).to.equal(204);
      expect([await isSignedIn(phone), await isSignedIn(ann)]).to.deep.equal([false, true]);
    });

    it('end with a change of password, but for the one that made it', async () => {
      const ann = await kith.member();
      const laptop = await kith.logIn(ann);
      const hub = await connect(laptop);
      await dataOf(
        ann.post(`${AUTH}/change-password`, { currentPassword: PASSWORD, newPassword: NEW_PASSWORD }),
      );
      await hub.closed;
      expect([await isSignedIn(laptop), await isSignedIn(ann)]).to.deep.equal([false, true]);
      expect(await alerts(ann)).to.deep.equal(['passwordChanged']);
      const overtaken = await rejection(startSession(system(), ann.id, {}, 0));
      expect(overtaken.code).to.equal('UNAUTHORIZED');
    });

    it('get five tries at the current password', async () => {
      const ann = await kith.member();
      const change = (currentPassword) =>
        statusOf(ann.post(`${AUTH}/change-password`, { currentPassword, newPassword: NEW_PASSWORD }));
      expect(await change(undefined)).to.equal(400);
      for (let attempt = 0; attempt < 5; attempt++) expect(await change('wrong')).to.equal(401);
      expect(await change(PASSWORD)).to.equal(429);
    });
  });
});
