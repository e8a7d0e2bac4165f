import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { revokeRole } from '../../src/commands/accounts/roles.ts';
import { MINUTE, SECOND } from '../../src/platform/clock.ts';
import { AUTH, NEW_PASSWORD, useAccounts } from '../support/accounts.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { connect } from '../support/hubs.ts';
import { PASSWORD } from '../support/service.ts';

describe('impersonation', () => {
  const { kith, alerts, told, me, isSignedIn, system, external, stranger } = useAccounts();

  const begin = (admin, { id }) => admin.post(`${AUTH}/impersonate`, { userId: id, reason: 'Support' });
  const actAs = async (admin, member) => kith.signedIn(await dataOf(begin(admin, member)), member);

  it('is for admins, never of one, and gives no staff power and no way to change credentials', async () => {
    const [admin, colleague, moderator] = await Promise.all([
      kith.staff(),
      kith.staff(),
      kith.staff('Moderator'),
    ]);
    expect(await statusOf(begin(moderator, moderator))).to.equal(403);
    expect(await statusOf(begin(admin, colleague))).to.equal(403);
    expect(await statusOf(begin(admin, { id: randomUUID() }))).to.equal(404);
    const acting = await actAs(admin, moderator);
    expect(acting.refreshToken).to.equal(undefined);
    expect(await me(acting)).to.deep.include({
      id: moderator.id,
      roles: ['User'],
      impersonatorId: admin.id,
    });

    const sessions = await dataOf(moderator.get(`${AUTH}/sessions`));
    expect(sessions.map(({ isImpersonation }) => isImpersonation)).to.have.members([true, false]);
    const body = {
      password: PASSWORD,
      currentPassword: PASSWORD,
      newPassword: NEW_PASSWORD,
      code: '123456',
      allDevices: true,
    };
    const paths = [
      'change-password',
      'setup-2fa',
      'enable-2fa',
      'disable-2fa',
      'logout',
      'send-verification-email',
    ];
    const attempts = [
      ...paths.map((path) => acting.post(`${AUTH}/${path}`, body)),
      acting.delete(`${AUTH}/sessions/${sessions[1].id}`),
      acting.delete(`${AUTH}/external-login/acme`),
      external(stranger(), acting),
    ];
    for (const attempt of attempts) expect(await statusOf(attempt)).to.equal(403);
  });

  it('names the admin in the events that it causes', async () => {
    const [admin, ann] = await Promise.all([kith.staff(), kith.member()]);
    const acting = await actAs(admin, ann);
    await dataOf(acting.put(`${AUTH}/update-profile`, { bio: 'Mended' }));
    const { store } = kith.services;
    const { metadata } = await store.lastOfStream(`member-${ann.id}`);
    expect(metadata).to.include({ actorId: ann.id, impersonatorId: admin.id });
  });

  it('is recorded, and hands the admin back their own session once', async () => {
    const [admin, ann] = await Promise.all([kith.staff(), kith.member()]);
    const acting = await actAs(admin, ann);
    const { store } = kith.services;
    const { id } = (await dataOf(acting.get(`${AUTH}/sessions`))).find(({ isCurrent }) => isCurrent);

    const back = kith.signedIn(await dataOf(acting.post(`${AUTH}/exit-impersonation`)), admin);
    expect(await me(back)).to.deep.include({ id: admin.id, roles: ['User', 'Admin'] });
    expect(await isSignedIn(acting)).to.equal(false);
    expect(await statusOf(ann.post(`${AUTH}/exit-impersonation`))).to.equal(409);
    const types = (await store.readStream(`impersonation-${id}`)).map(({ type }) => type);
    expect(types).to.deep.equal(['ImpersonationStarted', 'ImpersonationEnded']);
  });

  const endings = {
    'its time is up': async () => kith.clock.advance(15 * MINUTE + SECOND),
    'the admin signs out': (admin) => admin.post(`${AUTH}/logout`),
    'the admin loses the role': (admin) => revokeRole(system(), { memberId: admin.id, role: 'Admin' }),
  };
  for (const [when, end] of Object.entries(endings)) {
    it(`ends, with its sockets, when ${when}`, async () => {
      const [admin, ann] = await Promise.all([kith.staff(), kith.member()]);
      const acting = await actAs(admin, ann);
      const hub = await connect(acting);
      await end(admin);
      await hub.closed;
      expect([await isSignedIn(acting), await isSignedIn(ann)]).to.deep.equal([false, true]);
    });
  }

  it('is told to the member, in an alert that the admin cannot remove', async () => {
    const [admin, ann] = [await kith.staff(), await kith.member()];
    const acting = await actAs(admin, ann);
    const [{ id }] = await told(acting, 'SecurityAlert');
    expect(await statusOf(acting.delete(`/api/notification/${id}`))).to.equal(403);
    expect(await statusOf(acting.put('/api/notification/mark-all-read'))).to.equal(403);
    await dataOf(acting.post(`${AUTH}/exit-impersonation`));
    expect(await alerts(ann)).to.deep.equal(['impersonated']);
  });
});
