import { expect } from 'chai';
import { Secret } from 'otpauth';
import { MINUTE } from '../../src/platform/clock.ts';
import { AUTH, NEW_PASSWORD, useAccounts } from '../support/accounts.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { PASSWORD } from '../support/service.ts';

describe('two-factor sign-in', () => {
  const { kith, ask, me, isSignedIn, logIn, resetToken, alerts, withTwoFactor, external, stranger } =
    useAccounts();

  const verify = async (member, code) => ask('verify-2fa', { ...(await dataOf(logIn(member))), code });

  it('is on only after a confirming code, which ends the other sessions', async () => {
    const ann = await kith.member();
    expect(await statusOf(ann.post(`${AUTH}/enable-2fa`, { code: '123456' }))).to.equal(409);
    const { otpauthUrl } = await dataOf(ann.post(`${AUTH}/setup-2fa`));
    expect(otpauthUrl).to.match(/^otpauth:\/\/totp\/Kith:/);
    const laptop = await kith.logIn(ann);
    const { secret } = await withTwoFactor(ann);
    expect(await statusOf(ask('refresh-token', laptop))).to.equal(401);
    expect((await me(ann)).twoFactorEnabled).to.equal(true);
    expect(await dataOf(logIn(ann))).to.have.all.keys('requiresTwoFactor', 'twoFactorToken');
    expect(await statusOf(ann.post(`${AUTH}/setup-2fa`))).to.equal(409);
    const stored = JSON.stringify(await kith.sql('select f::text from vault_second_factors f')).toUpperCase();
    expect(stored).not.to.include(secret).and.not.include(Secret.fromBase32(secret).hex);
  });

  it('takes each code, recovery code and challenge once', async () => {
    const ann = await kith.member();
    const { nextCode, recoveryCodes } = await withTwoFactor(ann);
    const spaced = nextCode().replace(/^.../, '$& ');
    expect(await Promise.all([1, 2].map(() => statusOf(verify(ann, spaced))))).to.have.members([200, 401]);
    const challenge = await dataOf(logIn(ann));
    const session = await dataOf(ask('verify-2fa', { ...challenge, code: recoveryCodes[0].toUpperCase() }));
    expect(await isSignedIn(kith.signedIn(session, ann))).to.equal(true);
    expect(await statusOf(ask('verify-2fa', { ...challenge, code: nextCode() }))).to.equal(401);
    expect(await statusOf(verify(ann, recoveryCodes[0]))).to.equal(401);

    const disable = (password) => statusOf(ann.post(`${AUTH}/disable-2fa`, { password, code: nextCode() }));
    expect([await disable('wrong'), await disable(PASSWORD)]).to.deep.equal([401, 200]);
    expect(await dataOf(logIn(ann))).to.have.property('token');
    expect(await alerts(ann)).to.have.members(['twoFactorEnabled', 'recoveryCodeUsed', 'twoFactorDisabled']);
  });

  it('is throttled after five wrong codes, even at once and with a new challenge', async () => {
    const ann = await kith.member();
    const { nextCode } = await withTwoFactor(ann);
    const challenge = await dataOf(logIn(ann));
    const tries = Array.from({ length: 7 }, () =>
      statusOf(ask('verify-2fa', { ...challenge, code: '१२३४५६' })),
    );
    expect((await Promise.all(tries)).sort()).to.deep.equal([401, 401, 401, 401, 401, 429, 429]);
    expect(await statusOf(verify(ann, nextCode()))).to.equal(429);
    kith.clock.advance(5 * MINUTE);
    expect(await statusOf(verify(ann, nextCode()))).to.equal(200);
  });

  it('still applies after external login and after a reset, which voids open challenges', async () => {
    const ann = await kith.member();
    const identity = stranger();
    await dataOf(external(identity, ann));
    const { nextCode } = await withTwoFactor(ann);
    const challenge = await dataOf(external(identity));
    expect(challenge).to.have.all.keys('requiresTwoFactor', 'twoFactorToken');
    const reset = await dataOf(
      ask('reset-password', { token: await resetToken(ann), newPassword: NEW_PASSWORD }),
    );
    expect(reset).to.deep.equal({});
    expect(await statusOf(ask('verify-2fa', { ...challenge, code: nextCode() }))).to.equal(401);
    const again = await dataOf(logIn(ann, NEW_PASSWORD));
    const session = await dataOf(ask('verify-2fa', { ...again, code: nextCode() }));
    expect((await me(kith.signedIn(session, ann))).linkedProviders).to.deep.equal([]);
  });
});
