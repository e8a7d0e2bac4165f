import { randomBytes } from 'node:crypto';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { addressedTo } from '../../src/commands/accounts/email-change.ts';
import { unsubscribeUrl } from '../../src/commands/campaigns/unsubscribe.ts';
import { signLicense } from '../../src/operations/licenses/keys.ts';
import { MINUTE } from '../../src/platform/clock.ts';
import { decrypt } from '../../src/platform/crypto/cipher.ts';
import { Keyring } from '../../src/platform/crypto/keyring.ts';
import { createSigner } from '../../src/platform/crypto/signer.ts';
import { holderOf } from '../../src/vault/claims.ts';
import { rotateMasterKey } from '../../src/vault/rotation.ts';
import { openVault } from '../../src/vault/vault.ts';
import { write } from '../support/actions.ts';
import { runCli } from '../support/cli.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { useService } from '../support/service.ts';

describe('kith keys rotate', () => {
  const kith = useService();
  const secretFile = (name) => join(kith.env.DATA_DIR, 'secrets', name);
  const refresh = ({ refreshToken }) =>
    dataOf(kith.anonymous.post('/api/Authentication/refresh-token', { refreshToken }));

  async function rotate(args = [], env = {}) {
    const { code, stdout, stderr } = await runCli(['keys', 'rotate', ...args], {
      env: { ...kith.env, ...env },
    });
    expect(code, stderr).to.equal(0);
    return stdout;
  }

  it('fails no request while members sign up and in, and leaves the former key nothing to open', async () => {
    const [member, admin] = [await kith.member(), await kith.staff()];
    const post = await write(member, 'Before the rotation');
    const { licenseKey } = await dataOf(
      admin.post('/api/license/generation', { licensee: 'Sample', plan: 'pro' }),
    );
    const former = new Keyring(kith.services.vault.keyring.current);
    const joined = [member];
    let isRotating = true;
    const load = [1, 2].map(async () => {
      while (isRotating) {
        const newcomer = await kith.member();
        await write(await kith.logIn(newcomer));
        joined.push(newcomer);
      }
    });
    await rotate().finally(() => {
      isRotating = false;
    });
    await Promise.all(load);

    const stale = openVault(kith.services.db, former);
    for (const { id, wrapped } of await kith.sql('select * from vault_keys where id = owner_id'))
      expect(() => decrypt(former.current, wrapped, id)).to.throw('authenticate');
    const guess = stale.digest(member.email);
    expect(await kith.sql('select from vault_claims where digest = $1', [guess])).to.be.empty;
    expect((await rejection(holderOf(stale, { kind: 'email', value: member.email }))).message).to.include(
      'rotated',
    );
    const forged = createSigner(former).sign('media');
    expect(kith.services.signer.isGenuine(forged, 'media')).to.equal(false);

    await kith.restart();
    for (const { email, id } of joined)
      expect((await holderOf(kith.services.vault, { kind: 'email', value: email })).memberId).to.equal(id);
    await refresh(member);
    expect((await dataOf(member.get(`/api/Post/${post.id}`))).caption).to.equal('Before the rotation');
    expect(await dataOf(member.post('/api/license/validate', { licenseKey }))).to.include({ isValid: true });
    const doctor = await runCli(['doctor'], {
      env: { ...kith.env, MASTER_KEY: former.current.toString('base64') },
    });
    expect(doctor.stdout).to.include('MASTER_KEY is not the key');
  });

  it('keeps the links that were mailed, and lets the former key forge no link and no licence', async () => {
    const [member, admin] = [await kith.member(), await kith.staff()];
    const { vault } = kith.services;
    const former = new Keyring(vault.keyring.current);
    const follow = (url) => statusOf(kith.anonymous.post(`/api/EmailCampaign/unsubscribe${url}`));
    const mailed = new URL(await unsubscribeUrl(kith.services, { memberId: member.id })).search;
    const signature = createSigner(former).sign('unsubscribe', 'notification', member.id);
    const byMasterKey = `?token=notification.${member.id}.${signature}`;
    const addressed = await addressedTo(vault, member.email, 'secret');
    expect(await follow(byMasterKey)).to.equal(200);

    await rotateMasterKey(vault, randomBytes(32), new AbortController().signal);
    await writeFile(secretFile('MASTER_KEY'), vault.keyring.current.toString('base64'));
    await kith.restart();
    expect([await follow(mailed), await follow(byMasterKey)]).to.deep.equal([200, 400]);
    expect(await addressedTo(kith.services.vault, member.email, 'secret')).to.equal(addressed);

    kith.clock.advance(2 * MINUTE);
    const license = await dataOf(admin.post('/api/license/generation', { licensee: 'Sample', plan: 'pro' }));
    const validate = async (keyring) =>
      (
        await dataOf(
          member.post('/api/license/validate', { licenseKey: await signLicense({ keyring }, license) }),
        )
      ).isValid;
    expect([await validate(kith.services.vault.keyring), await validate(former)]).to.deep.equal([
      true,
      false,
    ]);
  });

  it('is finished by a second run, wherever the first was cut short', async () => {
    const member = await kith.member();
    const next = randomBytes(32);
    await writeFile(secretFile('NEW_MASTER_KEY'), next.toString('base64'));
    await rejection(rotateMasterKey(kith.services.vault, next, AbortSignal.abort()));
    await kith.restart();
    await kith.logIn(member);

    await rotateMasterKey(kith.services.vault, next, new AbortController().signal);
    await kith.restart();
    await kith.logIn(member);

    await rotate();
    expect((await readFile(secretFile('MASTER_KEY'), 'utf8')).trim()).to.equal(next.toString('base64'));
    expect(await readdir(secretFile(''))).to.not.include('NEW_MASTER_KEY');
    expect(kith.services.vault.keyring.former).to.have.length(3);
  });

  it('hands a key from the settings to a running service, and refuses one that was used before', async () => {
    const member = await kith.member();
    const MASTER_KEY = kith.services.vault.keyring.current.toString('base64');
    const NEW_MASTER_KEY = randomBytes(32).toString('base64');
    await kith.restart({ MASTER_KEY });
    expect(await rotate([], { NEW_MASTER_KEY })).to.include('Set MASTER_KEY');
    await kith.logIn(member);
    await kith.restart({ MASTER_KEY: NEW_MASTER_KEY });
    const back = await runCli(['keys', 'rotate'], { env: { ...kith.env, NEW_MASTER_KEY: MASTER_KEY } });
    expect(back.stderr).to.include('has been the master key before');
  });

  it('replaces JWT_SECRET, which ends access tokens and no session', async () => {
    const member = await kith.member();
    await rotate(['--jwt']);
    await eventually(async () => expect(await statusOf(member.get('/api/Authentication/me'))).to.equal(401));
    const renewed = kith.signedIn(await refresh(member), member);
    expect(await statusOf(renewed.get('/api/Authentication/me'))).to.equal(200);
  });

  it('has every user of the master key accounted for', async () => {
    const root = new URL('../../src/', import.meta.url);
    const users = [];
    for (const name of await readdir(root, { recursive: true })) {
      const text = name.endsWith('.ts') ? await readFile(new URL(name, root), 'utf8') : '';
      if (/\b(underMasterKey|rotatedDigest|masterKeyIndex)\(/.test(text)) users.push(name.split('/').at(-1));
    }
    expect(users, 'what a new one stores belongs in ROTATED_COLUMNS').to.have.members([
      'master-key.ts',
      'keys.ts',
      'given-keys.ts',
      'claims.ts',
    ]);
  });
});
