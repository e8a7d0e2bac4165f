import { randomBytes, randomUUID } from 'node:crypto';
import { cp, mkdir, readdir, readFile, rename, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'chai';
import { backUp } from '../../src/operations/backups/backup.ts';
import { checkBackup, chooseBackup } from '../../src/operations/backups/choose.ts';
import { MirrorFolder } from '../../src/operations/backups/mirror/folder.ts';
import { missingFiles } from '../../src/operations/backups/missing-files.ts';
import { restore } from '../../src/operations/backups/restore.ts';
import { copiedTables } from '../../src/operations/backups/tables.ts';
import { block, write } from '../support/actions.ts';
import { runCli } from '../support/cli.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { rejection } from '../support/eventually.ts';
import { formOf, jpeg } from '../support/media.ts';
import { scratchFolder } from '../support/postgres.ts';
import { newBucket, weed } from '../support/s3.ts';
import { marker } from '../support/service.ts';
import { logOf, mirror, mirrorOf, restoreInto, useSource, withStoresOf } from './support.ts';

const postPhoto = async (member, caption) =>
  dataOf(
    member.post(`/api/Post/users/${member.id}`, formOf(['caption', caption], ['mediaFiles', await jpeg()])),
  );

async function filesIn(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}

const setups = [
  { name: 'on Postgres', eventStoreDb: false, mediaEnv: async () => ({}) },
  {
    name: `on EventStoreDB${weed ? ', with media in S3' : ''}`,
    eventStoreDb: true,
    mediaEnv: async () => (weed ? (await newBucket()).env : {}),
  },
];

for (const { name, eventStoreDb, mediaEnv } of setups) {
  describe(`the mirror, ${name}`, function () {
    this.timeout(120_000);
    const env = async () => ({
      BACKUP_DIR: await scratchFolder(),
      BACKUP_EVERY_HOURS: '0',
      ...(await mediaEnv()),
    });
    const { kith, newTarget } = useSource({ eventStoreDb, env });

    it('lets an old archive undo nothing, unless it is asked to, and then says what', async () => {
      const [ann, friend, leaver, troll] = await kith.members('ann', 'friend', 'leaver', 'troll');
      const admin = await kith.staff();
      const [doomed, kept] = [await write(ann), await postPhoto(ann, 'Kept')];
      await kith.settled();
      const archive = join(await scratchFolder(), 'old.tar');
      await backUp(kith.services, archive, { now: kith.clock.now() });

      await dataOf(ann.delete(`/api/Post/${doomed.id}`));
      await dataOf(leaver.post('/api/Authentication/close-account', { password: leaver.password }));
      const newPassword = 'a better password';
      await dataOf(
        ann.post('/api/Authentication/change-password', { currentPassword: ann.password, newPassword }),
      );
      await block(ann, friend);
      await dataOf(admin.post(`/api/Moderation/users/${troll.id}/suspend`, {}));
      await mirror(kith);

      const { BACKUP_DIR } = kith.env;
      const target = await newTarget(await mediaEnv());
      const restored = await runCli(['restore', archive], { env: { ...target.env, BACKUP_DIR } });
      expect(restored.code, restored.stderr).to.equal(0);
      await target.start();
      const signIn = ({ email, password }) =>
        statusOf(target.anonymous.post('/api/Authentication/login', { email, password }));
      expect(await Promise.all([ann, leaver, troll].map(signIn))).to.deep.equal([401, 401, 403]);
      const returned = await target.logIn({ ...ann, password: newPassword });
      expect(await statusOf(returned.get(`/api/Post/${doomed.id}`))).to.equal(404);
      expect(await statusOf((await target.logIn(friend)).get(`/api/Post/${kept.id}`))).to.equal(404);
      const { media } = await dataOf(returned.get(`/api/Post/${kept.id}`));
      expect((await fetch(media[0].url)).status).to.equal(200);

      const past = await newTarget(await mediaEnv());
      const { stderr } = await runCli(['restore', archive, '--archive-only'], {
        env: { ...past.env, BACKUP_DIR },
      });
      for (const effect of [
        'deleted posts come back',
        'closed accounts come back',
        'old passwords work again',
        'blocks are lifted',
        'suspensions are lifted',
      ])
        expect(stderr).to.include(`${effect}: 1`);
      await past.start();
      expect(
        (await fetch((await dataOf((await past.logIn(ann)).get(`/api/Post/${kept.id}`))).media[0].url))
          .status,
      ).to.equal(200);
    });

    it('keeps neither the key nor the photo of a deleted post', async () => {
      const member = await kith.member();
      const post = await postPhoto(member, marker());
      await mirror(kith);
      const [{ wrapped }] = await kith.sql('select wrapped from vault_keys where id = $1', [post.id]);
      async function traces() {
        const found = [];
        for (const path of await filesIn(kith.env.BACKUP_DIR)) {
          if (path.includes(post.media[0].id)) found.push('photo');
          const text = path.endsWith('.gz') ? gunzipSync(await readFile(path)) : '';
          if (text.includes(wrapped.toString('hex'))) found.push('key');
          if (text.includes(post.caption)) found.push('text');
        }
        return found;
      }
      expect(await traces()).to.have.members(['photo', 'photo', 'key']);
      await dataOf(member.delete(`/api/Post/${post.id}`));
      await mirror(kith);
      expect(await traces()).to.deep.equal([]);
    });
  });
}

describe('the mirror', function () {
  this.timeout(120_000);
  const env = async () => ({ BACKUP_DIR: await scratchFolder(), BACKUP_EVERY_HOURS: '0' });
  const { kith, newTarget } = useSource({ eventStoreDb: false, env });
  const index = async () => new MirrorFolder(await mirrorOf(kith)).readIndex();

  async function copyOfFolder() {
    const copy = await scratchFolder();
    await kith.restart({}, ['api', 'projector']);
    await cp(await mirrorOf(kith), join(copy, `mirror-${randomUUID()}`), { recursive: true });
    await kith.restart();
    return { copy, parts: join(copy, (await readdir(copy))[0], 'parts') };
  }

  it('follows a table that it has never heard of, and rewrites only the chunk that changed', async () => {
    await kith.sql(`create table kith.vault_new (n int, secret text);
      insert into vault_new select n, md5(n::text) from generate_series(1, 20000) n`);
    await mirror(kith);
    const before = Object.values((await index()).tables.vault_new.chunks);
    await kith.sql('delete from vault_new where n = 7777');
    await mirror(kith);
    const after = Object.values((await index()).tables.vault_new.chunks);
    expect(before).to.have.length.above(10);
    expect(after.filter((part) => !before.includes(part))).to.have.length(1);

    await kith.sql('delete from vault_new where n % 3 = 0');
    await kith.sql('vacuum full vault_new');
    await kith.sql(
      `alter table vault_new add added int default 5; update vault_new set added = 6 where n = 1`,
    );
    await kith.member();
    await mirror(kith);
    const target = await newTarget();
    await withStoresOf(target, () =>
      target.sql('create table kith.vault_new (n int, secret text, added int)'),
    );
    await restoreInto(target, kith.env.BACKUP_DIR);
    for (const { name } of await copiedTables(kith.services.db.adHoc)) {
      if (!name.startsWith('vault_')) continue;
      const rows = `select t::text from ${name} t order by 1`;
      expect(await target.sql(rows), name).to.deep.equal(await kith.sql(rows));
    }
    await kith.sql('drop table vault_new');
  });

  it('shows a missing folder in health, metrics and doctor, serves on, and catches up', async () => {
    const { BACKUP_DIR } = kith.env;
    const admin = await kith.staff();
    await mirror(kith);
    await rename(BACKUP_DIR, `${BACKUP_DIR}.away`);
    await write(admin, 'While it was away');
    expect((await rejection(mirror(kith))).message).to.include('is missing');
    expect(await dataOf(kith.anonymous.get('/api/health'))).to.deep.equal({
      status: 'Degraded',
      problems: ['The backup mirror cannot be written.'],
    });
    expect(String((await admin.get('/metrics')).bytes)).to.include('kith_mirror_failing 1');
    const doctor = await runCli(['doctor'], { env: kith.env });
    expect([doctor.code, /problem +backups.*is missing/s.test(doctor.stdout)]).to.deep.equal([1, true]);

    await rename(`${BACKUP_DIR}.away`, BACKUP_DIR);
    await mirror(kith);
    expect((await dataOf(kith.anonymous.get('/api/health'))).status).to.equal('Healthy');
    const { summary } = await checkBackup((await chooseBackup(BACKUP_DIR)).latest);
    expect(summary.counts.events).to.equal((await logOf(kith.services.store)).length);
  });

  it('restores with its last piece torn or overgrown, and its index cut short', async () => {
    await write(await kith.member());
    await mirror(kith);
    const { copy, parts } = await copyOfFolder();
    const log = await logOf(kith.services.store);
    const segment = join(
      parts,
      (await readdir(parts)).find((name) => name.startsWith('events-')),
    );
    const { size } = await stat(segment);
    const eventsIn = async () => (await checkBackup((await chooseBackup(copy)).latest)).summary.counts.events;
    await truncate(join(parts, '../index.json'), 100);
    await writeFile(segment, randomBytes(500), { flag: 'a' });
    expect(await eventsIn()).to.equal(log.length);

    await truncate(segment, size - 150);
    const target = await newTarget();
    await restoreInto(target, copy);
    const restored = await withStoresOf(target, ({ store }) => logOf(store));
    expect(restored.length).to.be.within(log.length - 10, log.length - 1);
    expect(restored).to.deep.equal(log.slice(0, restored.length));
  });

  it('is not passed over in silence for an older archive when its index is lost', async () => {
    const folder = await scratchFolder();
    await backUp(kith.services, join(folder, 'old.tar'), { now: kith.clock.now() });
    await mkdir(join(folder, basename(await mirrorOf(kith))));
    const { code, stderr } = await runCli(['restore', folder], { env: (await newTarget()).env });
    expect([code, stderr.includes('add --archive-only')]).to.deep.equal([1, true]);
  });

  it('is verified apart from all that is live, and a lost or damaged photo is found out', async () => {
    const post = await postPhoto(await kith.member(), 'Verified');
    await mirror(kith);
    const { copy } = await copyOfFolder();
    const verify = () =>
      runCli(['backup', 'verify', copy, '--json'], {
        env: { ...kith.env, DATABASE_URL: 'postgres://127.0.0.1:1/none' },
      });
    const good = await verify();
    expect(JSON.parse(good.stdout), good.stderr).to.include({ ok: true });

    const [lost, damaged] = ['display', 'thumbnail'].map((variant) => `${post.media[0].id}.${variant}`);
    const pathOf = async (key) => (await filesIn(copy)).find((path) => path.endsWith(key));
    await rm(await pathOf(lost));
    const bytes = await readFile(await pathOf(damaged));
    bytes[100] ^= 1;
    await writeFile(await pathOf(damaged), bytes);
    const bad = await verify();
    expect(bad.code).to.equal(1);
    expect(JSON.parse(bad.stdout)).to.deep.include({ missing: [lost], damaged: [damaged] });
  });

  it('restores all but a damaged file, and does not miss one that is deleted meanwhile', async () => {
    const member = await kith.member();
    const [emptied, deleted] = [await postPhoto(member, 'Emptied'), await postPhoto(member, 'Deleted')];
    await mirror(kith);
    const key = `${emptied.media[0].id}.display`;
    await truncate((await filesIn(kith.env.BACKUP_DIR)).find((path) => path.endsWith(key)));
    const backup = await checkBackup((await chooseBackup(kith.env.BACKUP_DIR)).latest);
    for (const { id } of [emptied, deleted]) await dataOf(member.delete(`/api/Post/${id}`));
    await mirror(kith);
    await withStoresOf(await newTarget(), async (stores) => {
      await restore(stores, backup);
      expect([backup.damaged, await missingFiles(stores, backup)]).to.deep.equal([[key], []]);
    });
  });

  it('moves to a rotated key at once, while an older archive names the key that it needs', async () => {
    const member = await kith.member();
    const archive = join(await scratchFolder(), 'old.tar');
    await backUp(kith.services, archive, { now: kith.clock.now() });
    await kith.kith.stop();
    const NEW_MASTER_KEY = randomBytes(32).toString('base64');
    const rotated = await runCli(['keys', 'rotate', '--json'], { env: { ...kith.env, NEW_MASTER_KEY } });
    const target = await newTarget();
    expect((await rejection(restoreInto(target, kith.env.BACKUP_DIR))).message).to.include('not the key');
    target.env.MASTER_KEY = NEW_MASTER_KEY;
    const { stderr } = await runCli(['restore', archive], { env: target.env });
    expect(stderr).to.include(`needs the key ${JSON.parse(rotated.stdout).formerKeyId}`);

    await restoreInto(target, kith.env.BACKUP_DIR);
    await target.start();
    await target.logIn(member);
    kith.env.MASTER_KEY = NEW_MASTER_KEY;
    await kith.start();
  });
});
