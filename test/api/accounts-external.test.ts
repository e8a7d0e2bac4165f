import { createHash, randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { readSettings } from '../../src/platform/settings.ts';
import { AUTH, useAccounts } from '../support/accounts.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { CLIENT_ID } from '../support/oidc.ts';
import { marker, PASSWORD } from '../support/service.ts';

describe('external login', () => {
  const { kith, providers, ask, me, logIn, seconds, alerts, idToken, external, stranger } = useAccounts();

  const show = (idToken, fields) => ask('external-login', { provider: 'acme', idToken, ...fields });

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
    expect([await status('unheard', byOther), await status('misnamed', byOther)]).to.deep.equal([400, 503]);
  });

  it('accepts a token once, however its signature is spelled and however many show it at once', async () => {
    const identity = stranger();
    const token = await idToken(identity);
    const zoe = kith.signedIn(await dataOf(show(token)), identity);
    // The last character of a signature has bits to spare.
    const respelled = token.slice(0, -1) + String.fromCharCode(token.at(-1).charCodeAt(0) + 1);
    await kith.runSchedules();
    for (const again of [token, respelled]) expect(await statusOf(show(again))).to.equal(401);
    expect(await statusOf(zoe.post(`${AUTH}/close-account`, { idToken: token }))).to.equal(401);

    const next = await idToken(identity);
    const statuses = await Promise.all([1, 2, 3].map(() => statusOf(show(next))));
    expect(statuses.sort()).to.deep.equal([200, 401, 401]);
  });

  it('checks a nonce that the app sends, plain or hashed', async () => {
    const identity = stranger();
    const status = async (inToken, nonce) =>
      statusOf(show(await idToken({ ...identity, nonce: inToken }), { nonce }));
    const hashed = createHash('sha256').update('ours').digest('hex');
    expect([await status('theirs', 'ours'), await status(undefined, 'ours')]).to.deep.equal([401, 401]);
    expect([await status('ours', 'ours'), await status(hashed, 'ours')]).to.deep.equal([200, 200]);

    const zoe = kith.signedIn(await dataOf(external(identity)), identity);
    const proof = { idToken: await idToken({ ...identity, nonce: 'theirs' }), nonce: 'ours' };
    for (const path of ['change-password', 'close-account'])
      expect(await statusOf(zoe.post(`${AUTH}/${path}`, { ...proof, newPassword: PASSWORD }))).to.equal(401);
  });

  it('takes an issuer without its scheme for the same one, as Google spells it', async () => {
    const identity = stranger();
    const { user } = await dataOf(external(identity));
    const iss = providers.acme.issuer.replace('http://', '');
    expect((await dataOf(external({ ...identity, iss }))).user.id).to.equal(user.id);
  });

  it('takes the name from the app, which is where Apple gives it', async () => {
    const identity = { ...stranger(), email_verified: 'true' };
    const grant = await dataOf(show(await idToken(identity), { firstName: 'Ida', lastName: 'Bell' }));
    const profile = await me(kith.signedIn(grant, identity));
    expect(profile).to.include({ username: 'IdaBell', fullName: 'Ida Bell', emailVerified: true });
  });

  it('asks the app for an email that the token lacks, and does not take it as verified', async () => {
    const { sub, email } = stranger();
    const token = await idToken({ sub, email_verified: true });
    const { status, error } = await show(token);
    expect([status, Object.keys(error.details)]).to.deep.equal([400, ['email']]);
    const zoe = kith.signedIn(await dataOf(show(token, { email })), {});
    expect(await me(zoe)).to.include({ email, emailVerified: false });
  });

  it('serves every tenant of a provider like Microsoft, and keeps them apart', async () => {
    const signIn = async (claims) =>
      show(await idToken({ ...stranger(), sub: 'same', ...claims }, providers.tenants), {
        provider: 'tenants',
      });
    const [tid, otherTid] = [randomUUID(), randomUUID()];
    const zoe = kith.signedIn(await dataOf(signIn({ tid })), {});
    expect((await me(zoe)).linkedProviders).to.deep.equal(['tenants']);
    expect((await dataOf(signIn({ tid }))).user.id).to.equal(zoe.id);
    expect((await dataOf(signIn({ tid: otherTid }))).user.id).not.to.equal(zoe.id);
    expect(await statusOf(signIn({ tid, iss: providers.tenants.issuerOf(otherTid) }))).to.equal(401);
    expect(await statusOf(signIn({ iss: providers.tenants.issuerOf('common') }))).to.equal(401);
  });

  it('holds a new account to the approval or the invitation that the site asks for', async () => {
    const [admin, known] = [await kith.staff(), stranger()];
    const choose = (registrationMode) => dataOf(admin.put('/api/ApplicationSettings', { registrationMode }));
    await choose('approval');
    for (const { status, error } of [await external(known), await external(known)])
      expect([status, error.message]).to.deep.equal([
        403,
        'Your sign-up awaits approval. You will be told by mail.',
      ]);
    const [waiting, ...others] = await dataOf(admin.get('/api/Moderation/users?status=Waiting'));
    expect([waiting.email, others]).to.deep.equal([known.email, []]);
    await dataOf(admin.post(`/api/Moderation/users/${waiting.id}/approve`));

    await choose('invite');
    const { code: inviteCode } = await dataOf(admin.post('/api/invitations', {}));
    const [first, second] = [await idToken(stranger()), await idToken(stranger())];
    const attempts = [
      await show(first),
      await show(first, { inviteCode }),
      await show(second, { inviteCode }),
      await external(known),
    ];
    expect(attempts.map(({ status }) => status)).to.deep.equal([400, 200, 400, 200]);
    await choose('open');
  });

  it('knows three providers by name', () => {
    const read = (OIDC_PROVIDERS) => readSettings({ OIDC_PROVIDERS }).OIDC_PROVIDERS;
    expect(read('Google web ios; apple app; microsoft one; google https://id.example.org own')).to.deep.equal(
      [
        { name: 'google', issuer: 'https://accounts.google.com', clientIds: ['web', 'ios'] },
        { name: 'apple', issuer: 'https://appleid.apple.com', clientIds: ['app'] },
        { name: 'microsoft', issuer: 'https://login.microsoftonline.com/common/v2.0', clientIds: ['one'] },
        { name: 'google', issuer: 'https://id.example.org', clientIds: ['own'] },
      ],
    );
    for (const wrong of ['google', 'gogle web']) expect(() => read(wrong)).to.throw('OIDC_PROVIDERS');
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
