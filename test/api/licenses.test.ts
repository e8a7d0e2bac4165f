import { randomBytes, verify } from 'node:crypto';
import { expect } from 'chai';
import { importSPKI, jwtVerify } from 'jose';
import { signLicense } from '../../src/operations/licenses/keys.ts';
import { DAY, later } from '../../src/platform/clock.ts';
import { Keyring } from '../../src/platform/crypto/keyring.ts';
import { newId } from '../../src/platform/ids.ts';
import { idsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { closeAccount } from '../support/members.ts';
import { useService } from '../support/service.ts';

const TERMS = { licensee: 'Société Exemple', plan: 'Team', features: ['export', 'audit log'] };

describe('licences', () => {
  const service = useService();
  let admin, ann;
  before(async () => {
    [admin, ann] = [await service.staff(), await service.member('ann')];
  });

  const order = (fields, by = admin) => by.post('/api/license/generation', { ...TERMS, ...fields });
  const issue = (fields, by) => dataOf(order(fields, by));
  const validate = (licenseKey) => dataOf(service.anonymous.post('/api/license/validate', { licenseKey }));
  const reasonFor = async (licenseKey) => (await validate(licenseKey)).reason;
  const activate = (member, { licenseKey }) => member.post('/api/license/activate', { licenseKey });
  const statusFor = (member) => dataOf(member.get('/api/license/status'));
  const inDays = (days) => ({ expiresAt: later(service.clock.now(), days * DAY) });

  it('are issued by admins, for the future', async () => {
    expect([await statusOf(order({}, ann)), await statusOf(order(inDays(-1)))]).to.deep.equal([403, 400]);
    const { id, licenseKey } = await issue();
    expect(await statusOf(ann.get(`/api/license/generation/${id}`))).to.equal(403);
    const verdict = await validate(` ${licenseKey.replace(/.{64}/g, '$&\r\n')}\n`);
    expect(verdict).to.include({ isValid: true, reason: null });
    expect(verdict.license)
      .to.deep.include({ id, ...TERMS, expiresAt: null })
      .and.not.have.property('activatedBy');
  });

  it('can be checked offline with the public key', async () => {
    const { id, licenseKey, expiresAt } = await issue(inDays(30));
    const { pem } = await dataOf(service.anonymous.get('/api/license/public-key'));
    const { payload } = await jwtVerify(licenseKey, await importSPKI(pem, 'EdDSA'), {
      algorithms: ['EdDSA'],
    });
    expect(payload).to.deep.include({ jti: id, ...TERMS, exp: Date.parse(expiresAt) / 1000 });

    const [header, claims, signature] = licenseKey.split('.');
    expect(
      verify(null, Buffer.from(`${header}.${claims}`), pem, Buffer.from(signature, 'base64url')),
    ).to.equal(true);
  });

  it('are refused when changed, foreign or unknown', async () => {
    const license = await issue();
    const { licenseKey } = license;
    const [header, claims, signature] = licenseKey.split('.');
    const upgraded = Buffer.from(Buffer.from(claims, 'base64url').toString().replace('Team', 'Gold'));
    const changed = [
      [header, upgraded.toString('base64url'), signature].join('.'),
      licenseKey.slice(0, -1) + String.fromCharCode(licenseKey.at(-1).charCodeAt(0) + 1),
      await signLicense({ keyring: new Keyring(randomBytes(32)) }, license),
    ];
    for (const key of changed) expect(await reasonFor(key)).to.equal('InvalidSignature');
    expect(await reasonFor('not a key')).to.equal('Malformed');
    expect(
      await reasonFor(await signLicense(service.services.secrets, { ...license, id: newId() })),
    ).to.equal('Unknown');
    expect(await statusOf(activate(ann, { licenseKey: changed[0] }))).to.equal(400);
  });

  it('are refused once expired or revoked', async () => {
    const [brief, revoked] = [await issue(inDays(1)), await issue()];
    await dataOf(activate(ann, brief));
    expect((await statusFor(ann)).isLicensed).to.equal(true);
    await dataOf(admin.post(`/api/license/generation/${revoked.id}/revoke`));
    service.clock.advance(DAY);

    expect([await reasonFor(brief.licenseKey), await reasonFor(revoked.licenseKey)]).to.deep.equal([
      'Expired',
      'Revoked',
    ]);
    expect((await activate(ann, brief)).error.message).to.include('expired');
    expect((await activate(ann, revoked)).error.message).to.include('revoked');
    expect((await statusFor(ann)).isLicensed).to.equal(false);
    expect(idsOf(await dataOf(admin.get('/api/license/generation?status=expired')))).to.deep.equal([
      brief.id,
    ]);
  });

  it('have one holder, until that account closes', async () => {
    const [license, leaver] = [await issue(), await service.member('bo')];
    const tries = [leaver, leaver, ann];
    const statuses = [];
    for (const member of tries) statuses.push(await statusOf(activate(member, license)));
    expect(statuses).to.deep.equal([200, 200, 409]);
    await closeAccount(service, leaver);
    expect(await dataOf(activate(ann, license))).to.include({ activatedBy: ann.id });
  });

  it("keep their key after a restart and their admin's leaving", async () => {
    const leaver = await service.staff();
    const license = await issue({}, leaver);
    await closeAccount(service, leaver);
    await service.restart();
    expect(await dataOf(admin.get(`/api/license/generation/${license.id}`))).to.deep.equal(license);
    expect(await reasonFor(license.licenseKey)).to.equal(null);
  });
});
