import { readdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { expect } from 'chai';
import { chooseBackup } from '../../src/operations/backups/choose.ts';
import { DAY, MINUTE } from '../../src/platform/clock.ts';
import { write } from '../support/actions.ts';
import { runCli, startCli } from '../support/cli.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { rejection } from '../support/eventually.ts';
import { scratchFolder } from '../support/postgres.ts';
import { backupOf, mirror, mirrorOf, restoreInto, settle, useSource } from './support.ts';

describe('a restored copy', function () {
  this.timeout(120_000);
  const env = async () => ({ BACKUP_DIR: await scratchFolder(), BACKUPS_KEPT: '2' });
  const { kith, newTarget } = useSource({ eventStoreDb: false, env });
  const archivesIn = async (folder) => (await readdir(folder)).filter((name) => name.endsWith('.tar'));

  async function backUpThrough(service, admin) {
    await service.settled();
    await dataOf(admin.post('/api/admin/backup'));
    await service.settled();
    return (await dataOf(admin.get('/api/admin/backup/status'))).run.file;
  }

  async function copyFrom(path, env) {
    const copy = await newTarget(env);
    await restoreInto(copy, path);
    await settle(copy);
    await copy.start();
    await copy.runSchedules();
    return copy;
  }

  it("touches nothing of the running service's, and is not taken for it", async () => {
    const { BACKUP_DIR, BACKUPS_KEPT } = kith.env;
    const admin = await kith.staff();
    expect(await dataOf(admin.get('/api/admin/backup/status'))).to.include({ everyHours: 24 });
    const theirs = [await backUpThrough(kith, admin), await backUpThrough(kith, admin)];
    const draft = 'kith-2030-01-01T00-00-00-000Z.tar.abcd.partial';
    await writeFile(join(BACKUP_DIR, draft), '');

    const drill = await copyFrom(join(BACKUP_DIR, theirs[0]), { BACKUP_DIR, BACKUPS_KEPT });
    const operator = await drill.logIn(admin);
    const ours = [await backUpThrough(drill, operator), await backUpThrough(drill, operator)];
    await mirror(kith);
    await mirror(drill);
    expect(await archivesIn(BACKUP_DIR)).to.have.members([...theirs, ...ours]);
    expect(await readdir(BACKUP_DIR)).to.include(draft);
    expect((await chooseBackup(BACKUP_DIR)).latest.path).to.equal(await mirrorOf(kith));
    const overwrite = await runCli(['backup', join(BACKUP_DIR, theirs[0])], { env: drill.env });
    expect(overwrite.stderr).to.include('not an earlier backup');

    drill.clock.advance(DAY);
    await mirror(drill);
    expect((await rejection(chooseBackup(BACKUP_DIR))).message).to.include('different histories');
  });

  it('succeeds a service that has ended, whose mirror and archives go in time', async () => {
    const settings = { BACKUP_DIR: await scratchFolder(), BACKUPS_KEPT: '1' };
    const lost = await newTarget(settings);
    await lost.start();
    const admin = await lost.staff();
    const archive = await backUpThrough(lost, admin);
    const oldMirror = await mirrorOf(lost);
    await lost.kith.stop();

    const heir = await copyFrom(settings.BACKUP_DIR, settings);
    await mirror(heir);
    const chosen = await chooseBackup(join(settings.BACKUP_DIR, archive));
    expect(chosen.latest.path).to.equal(await mirrorOf(heir));
    heir.clock.advance(2 * MINUTE);
    await mirror(heir);
    expect(await readdir(settings.BACKUP_DIR))
      .to.include(archive)
      .and.not.include(basename(oldMirror));
    heir.clock.advance(2 * DAY);
    const own = await backUpThrough(heir, await heir.logIn(admin));
    expect(await archivesIn(settings.BACKUP_DIR)).to.deep.equal([own]);
  });

  it('leaves a later mirror alone if its database was rolled back by other means', async () => {
    const rolledBack = await newTarget({ BACKUP_DIR: await scratchFolder() });
    await rolledBack.start(['api', 'projector']);
    await mirror(rolledBack, { settles: false });
    const [earlier] = await rolledBack.sql('select * from mirror_status');
    await mirror(rolledBack, { settles: false });
    const later = await mirrorOf(rolledBack);
    await rolledBack.sql('update mirror_status set token = $1, pending_token = $1, mirrored_at = $2', [
      earlier.token,
      earlier.mirrored_at,
    ]);
    await mirror(rolledBack, { settles: false });
    expect(await readdir(rolledBack.env.BACKUP_DIR))
      .to.have.length(2)
      .and.include(basename(later));
  });

  it('continues an export rightly, or refuses', async () => {
    const exported = async ({ env }, ...args) => {
      const { stdout, stderr } = await runCli(['events', 'export', '--type', 'PostCreated', ...args], {
        env,
      });
      return {
        stderr,
        events: stdout
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line)),
      };
    };
    const admin = await kith.staff();
    await write(admin);
    const archive = await backupOf(kith);
    await write(admin);
    const [kept, lost] = (await exported(kith)).events.slice(-2);

    const copy = await copyFrom(archive);
    const author = await copy.logIn(admin);
    const posts = [await write(author), await write(author), await write(author)];
    const { events } = await exported(copy, '--after', kept.position);
    expect(events.map(({ data }) => data.postId)).to.deep.equal(posts.map(({ id }) => id));
    expect((await exported(copy, '--after', events[0].position)).events).to.deep.equal(events.slice(1));
    expect((await exported(copy, '--after', lost.position)).stderr).to.include('a restore has replaced');
    expect(await statusOf(author.get(`/api/admin/events?after=${lost.position}`))).to.equal(400);
    const page = await dataOf(author.get(`/api/admin/events?type=PostCreated&after=${events[1].position}`));
    expect(page.items.map(({ position }) => position)).to.deep.equal([events[2].position]);
  });

  it('sends nothing again if it is started after an interrupted restore', async () => {
    const member = await kith.member();
    await kith.settled();
    await kith.restart({}, ['api', 'projector']);
    await dataOf(
      member.post('/api/Authentication/change-password', {
        currentPassword: member.password,
        newPassword: 'another password',
      }),
    );
    const archive = await backupOf(kith);
    await kith.restart();

    const copy = await newTarget();
    await restoreInto(copy, archive);
    const server = startCli(['serve'], { env: copy.env });
    await server.printed(/Kith is ready/);
    server.child.kill();
    await server.finished;
    await copy.start();
    await copy.settled();
    const alerts = await copy.sql(
      `select from events where type = 'SecurityIncidentNoted' and data->>'kind' = 'passwordChanged'`,
    );
    expect(alerts).to.have.length(1);
    expect(await readdir(join(copy.env.DATA_DIR, 'outbox')).catch(() => [])).to.deep.equal([]);
  });

  it('is not needed to learn who has downloaded or deleted a backup', async () => {
    const admin = await kith.staff();
    const file = await backUpThrough(kith, admin);
    await admin.get(`/api/admin/backup/${file}/download`);
    await dataOf(admin.delete(`/api/admin/backup/${file}`));
    const acts = (await dataOf(admin.get('/api/admin/audit'))).slice(0, 3);
    expect(acts.map(({ type, facts, actor }) => [type, facts.file, actor.id])).to.deep.equal([
      ['BackupDeleted', file, admin.id],
      ['BackupDownloaded', file, admin.id],
      ['UpkeepFinished', file, admin.id],
    ]);
  });
});
