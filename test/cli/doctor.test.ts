import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import sinon from 'sinon';
import { checkBacklog } from '../../src/cli/doctor/backlog.ts';
import { checkSettings } from '../../src/cli/doctor/setup.ts';
import { checkStores } from '../../src/cli/doctor/stores.ts';
import { DiskBlobStore } from '../../src/platform/blobs/disk.ts';
import { StorageWatch } from '../../src/platform/disk/storage-watch.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/postgres.ts';
import { useService } from '../support/service.ts';

const amiss = (findings) =>
  findings.filter(({ verdict }) => verdict !== 'ok').map((each) => `${each.verdict}: ${each.message}`);

describe('kith doctor', () => {
  const kith = useService();

  it('finds a running service sound, and leaves no file behind', async () => {
    await kith.settled();
    const { code, stdout, stderr } = await runCli(['doctor', '--json'], { env: kith.env });
    expect(code, stdout + stderr).to.equal(0);
    const { ok, findings } = JSON.parse(stdout);
    expect(ok).to.equal(true);
    expect(amiss(findings).join()).to.match(
      /^warning: There is no backup archive yet.\nSet BACKUP_DIR[^:]*$/,
    );
    const said = Object.fromEntries(findings.map(({ subject, message }) => [subject, message]));
    expect(said['master key']).to.include(join(kith.env.DATA_DIR, 'secrets', 'MASTER_KEY'));
    expect(said.mail).to.include('Does not leave this machine');
    expect(findings.map(({ subject }) => subject).join()).to.equal(
      'settings,ffmpeg,database,event log,media,lag,jobs,address,data,master key,mail,backups',
    );
    expect((await readdir(join(kith.env.DATA_DIR, 'media'), { recursive: true })).join()).not.to.include(
      'doctor',
    );
  });

  it('reports several faults at once, each with its remedy', async () => {
    const faults = { MASTER_KEY: 'A'.repeat(43), FFMPEG_PATH: join(kith.env.DATA_DIR, 'ffmpeg') };
    const { code, stdout, stderr } = await runCli(['doctor'], { env: { ...kith.env, ...faults } });
    expect([code, stderr]).to.deep.equal([1, 'kith: Found 1 problem.\n']);
    expect(stdout).to.match(/^warning +ffmpeg .*apt install ffmpeg/m);
    expect(stdout).to.match(/^problem +event log +MASTER_KEY is not the key/m);
  });

  it('names a wrong setting', async () => {
    const { code, stdout } = await runCli(['doctor'], {
      env: { DATA_DIR: await scratchFolder(), PORT: 'http' },
    });
    expect(code).to.equal(1);
    expect(stdout).to.match(/^problem +settings .*\n +PORT: must be a port number/);
  });

  it('warnings valid settings that do not go together', () => {
    const warnings = (env) => amiss(checkSettings(readSettings(env))).join('\n');
    const site = { PUBLIC_URL: 'https://example.com', SMTP_URL: 'smtp://example.com' };
    expect(warnings({ HOST: '0.0.0.0' }))
      .to.include('Set PUBLIC_URL')
      .and.include('Set SMTP_URL');
    expect(warnings({ ...site, HOST: '0.0.0.0' })).to.include('Set TRUST_PROXY');
    expect(warnings({ ...site, HOST: '0.0.0.0', TRUST_PROXY: '1' })).to.equal('');
    expect(warnings(site)).to.equal('');
  });

  it('says when media cannot be written', async () => {
    const blobs = { ...kith.services.blobs, put: () => Promise.reject(new Error('The disk is full.')) };
    expect(amiss(await checkStores({ ...kith.services, blobs }, kith.services.settings))).to.deep.equal([
      'problem: The disk is full. Check the space and permissions in DATA_DIR.',
    ]);
  });

  it('says what health and a start would: that the disk is full, or the media store another', async () => {
    const full = sinon.stub(StorageWatch.prototype, 'problems').resolves(['The disk is full.']);
    const blobs = new DiskBlobStore({ folder: await scratchFolder() });
    const findings = await checkStores({ ...kith.services, blobs }, kith.services.settings).finally(() =>
      full.restore(),
    );
    expect(amiss(findings).join()).to.match(
      /problem: The disk is full.*problem: This is not the media store/,
    );
  });

  it('says when reactors trail the log and jobs have failed', async () => {
    await kith.restart({}, ['api', 'projector']);
    kith.clock.advance(-60_000);
    await kith.member();
    kith.clock.advance(60_000);
    await kith.sql(`select graphile_worker.add_job('send-mail', max_attempts => 1)`);
    await kith.sql('update graphile_worker._private_jobs set attempts = max_attempts');

    const report = amiss(await checkBacklog(kith.services)).join('\n');
    await kith.restart();
    expect(report).to.match(/warning: \S+ is \d+ s behind the log.*worker role/);
    expect(report).to.match(/warning: Failed for good: .*1 send-mail/);
  });
});
