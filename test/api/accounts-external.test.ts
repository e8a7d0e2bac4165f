import { expect } from 'chai';
import { AUTH, useAccounts } from '../support/accounts.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { CLIENT_ID } from '../support/oidc.ts';
import { marker, PASSWORD } from '../support/service.ts';

describe('external login', () => {
  const { kith, providers, ask, me, logIn, seconds, alerts, idToken, external, stranger } = useAccounts();

  it('makes an account the first time, and finds it again by issuer and subject', async () => {
    const identity = { ...stranger(), name: 'Zoë Ray', email_verified: true };
    const zoe = kith.signedIn(await dataOf(external(identity)), identity);
    expect(await me(zoe)).to.deep.include({
      username: 'ZoeRay',
      lastName: 'Ray',
      emailVerified: true,
      hasPassword: false,
      linkedProviders: ['acme'],
    });
    expect((await dataOf(external({ ...identity, email: 'new@example.com' }))).user.id).to.equal(zoe.id);
    const namesake = await dataOf(
      external({ ...stranger(), name: 'Zoë Ray', sub: identity.sub.toUpperCase() }),
    );
    expect(namesake.user.username).to.match(/^ZoeRay\d{6}$/);
    const elsewhere = {
      provider: 'other',
      idToken: await idToken({ ...stranger(), sub: identity.sub }, providers.other),
    };
    expect((await dataOf(ask('external-login', elsewhere))).user.id).not.to.equal(zoe.id);
  });

  it('never joins by email, but links and unlinks from a session', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const identity = { sub: marker(), email: ann.email, email_verified: true };
    expect(await statusOf(external(identity))).to.equal(409);
    expect(await dataOf(external(identity, ann))).to.have.all.keys('linked', 'provider', 'user');
    expect(await statusOf(external(identity, bob))).to.equal(409);
    expect((await dataOf(external(identity))).user.id).to.equal(ann.id);
    expect(await statusOf(ann.delete(`${AUTH}/external-login/acme`))).to.equal(204);
    expect(await statusOf(external(identity))).to.equal(409);
    expect(await alerts(ann)).to.have.members(['providerLinked', 'providerUnlinked']);
  });

  it('refuses a token that is not good, and says when a provider is not', async () => {
    const faults = [
      { aud: 'another-app' },
      { aud: [CLIENT_ID, 'another-app'] },
      { exp: seconds() - 120 },
      { iss: providers.other.issuer },
      { sub: '' },
    ];
    const tokens = await Promise.all(faults.map((fault) => idToken({ ...stranger(), ...fault })));
    const byOther = await idToken({ ...stranger(), iss: providers.acme.issuer }, providers.other);
    const status = (provider, idToken) => statusOf(ask('external-login', { provider, idToken }));
    for (const token of [...tokens, byOther, 'nonsense']) expect(await status('acme', token)).to.equal(401);
    expect(await statusOf(external({ sub: marker() }))).to.equal(400);
    expect([await status('unheard', byOther), await status('misnamed', byOther)]).to.deep.equal([400, 503]);
  });

  it('lets a fresh token of their own stand in for a password', async () => {
    const identity = stranger();
    const zoe = kith.signedIn(await dataOf(external(identity)), identity);
    expect(await statusOf(zoe.delete(`${AUTH}/external-login/acme`))).to.equal(409);
    const set = async (claims) =>
      statusOf(
        zoe.post(`${AUTH}/change-password`, { idToken: await idToken(claims), newPassword: PASSWORD }),
      );
    expect(await set({ ...identity, iat: seconds() - 600 })).to.equal(401);
    expect(await set(stranger())).to.equal(401);
    expect(await set(identity)).to.equal(200);
    expect(await statusOf(logIn(identity))).to.equal(200);
  });
});
