import { randomUUID } from 'node:crypto';
import { readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { manifestOf } from '../../src/operations/backups/archive-reader.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { enqueue, job } from '../../src/platform/queue/queue.ts';
import { excludingRebuilds } from '../../src/projections/engine/exclusion.ts';
import { withErasurePaused } from '../../src/vault/erasure.ts';
import { block, idsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { withSecondNode } from '../support/second-node.ts';
import { marker, PASSWORD, useService } from '../support/service.ts';

const SETTINGS = '/api/ApplicationSettings';

describe('administration', () => {
  const service = useService({ MAX_CAPTION_LENGTH: '300', BACKUPS_KEPT: '2' }, { redis: true });
  let admin;
  let ann;
  before(async () => {
    [admin, ann] = await Promise.all([service.staff(), service.member('ann')]);
  });

  const get = (path, client = admin) => dataOf(client.get(`/api/admin/${path}`));

  describe('settings', () => {
    const set = (values, client = admin) => dataOf(client.put(SETTINGS, values));
    const postOf = (client, caption) => statusOf(client.post(`/api/Post/users/${client.id}`, { caption }));
    afterEach(() => dataOf(admin.delete(SETTINGS)));

    it('hold for the next request and on other nodes, until they are reset', async () => {
      await withSecondNode(service, async (via) => {
        const changed = await set({ maxCaptionLength: '5', siteName: ' Commons ' });
        expect(changed).to.deep.include({
          maxCaptionLength: 5,
          overridden: ['siteName', 'maxCaptionLength'],
        });
        expect(changed.environment).to.include({ maxCaptionLength: 300, siteName: 'Kith' });
        expect(await postOf(ann, 'Too long')).to.equal(400);
        await eventually(async () => expect(await postOf(via(ann), 'Too long')).to.equal(400));

        await dataOf(via(admin).delete(`${SETTINGS}/MAXCAPTIONLENGTH`));
        expect(await postOf(via(ann), 'Long enough')).to.equal(201);
        await eventually(() => expect(service.services.settings).to.include({ MAX_CAPTION_LENGTH: 300 }));
        expect(service.services.settings.SITE_NAME).to.equal('Commons');
      });
    });

    it('keep a history, and outlast a restart and the admin who chose them', async () => {
      const leaver = await service.staff();
      await set({ screeningFlagWords: 'spam, cheap pills;spam\n' }, leaver);
      await set({ screeningFlagWords: ['spam', 'cheap pills'] }, leaver);
      await set({ screeningFlagWords: ['spam'] }, leaver);
      await dataOf(leaver.post('/api/Authentication/close-account', { password: PASSWORD }));
      await service.settled();
      await service.restart();

      expect(service.services.settings.ContentModeration__FlagWords).to.deep.equal(['spam']);
      const history = await dataOf(admin.get(`${SETTINGS}/history?limit=2`));
      expect(history.map(({ changes }) => changes)).to.deep.equal([
        [{ name: 'screeningFlagWords', from: ['spam', 'cheap pills'], to: ['spam'] }],
        [{ name: 'screeningFlagWords', from: null, to: ['spam', 'cheap pills'] }],
      ]);
      expect(history[0].admin.id).to.equal(leaver.id);
    });

    it('are refused as a whole when one is out of bounds', async () => {
      const faults = {
        maxUsernameLength: 21,
        rateLimitUser: 0,
        screeningLowThreshold: 0.9,
        siteName: 'a\nb',
      };
      for (const [name, value] of Object.entries(faults)) {
        const { error } = await admin.put(SETTINGS, { maxFiles: 3, [name]: value });
        expect(error.details).to.have.keys(name);
      }
      expect((await dataOf(admin.get(SETTINGS))).overridden).to.deep.equal([]);
      expect(await statusOf(ann.put(SETTINGS, { maxFiles: 3 }))).to.equal(403);
    });

    it('can be undone when they shut the admin out of all else', async () => {
      await get('users');
      await set({ rateLimitUser: 1, maxJsonBytes: 1 });
      expect(await statusOf(admin.get('/api/admin/users'))).to.equal(429);
      await dataOf(admin.delete(SETTINGS));
      expect(await statusOf(admin.get('/api/admin/users'))).to.equal(200);
    });

    it('close registration, and the site for maintenance', async () => {
      await set({ registrationOpen: false });
      const identity = { email: 'late@example.com', username: 'late', fullName: 'Late', password: PASSWORD };
      expect(await statusOf(service.anonymous.post('/api/Authentication/register', identity))).to.equal(403);

      await set({ maintenanceMode: true });
      expect([await postOf(ann, 'Hello'), await postOf(admin, 'Hello')]).to.deep.equal([503, 201]);
      for (const path of ['/api/health', '/', '/admin'])
        expect(await statusOf(service.anonymous.get(path)), path).to.equal(200);
      await set({ maintenanceMode: false }, await service.logIn(admin));
      expect(await postOf(ann, 'Hello')).to.equal(201);
    });
  });

  describe('users', () => {
    const roles = (member) => `/api/admin/users/${member.id}/roles`;

    it('are found by any part of who they are, though suspended or blocking', async () => {
      const zed = await service.member('zed', { fullName: 'Zed 100% Quill' });
      await block(zed, admin);
      await dataOf(admin.post(`/api/admin/users/${zed.id}/suspend`, {}));
      for (const q of ['quill ZED', `@${zed.username}`, zed.email, zed.id.toUpperCase(), '%'])
        expect(idsOf(await get(`users?q=${encodeURIComponent(q)}`)), q).to.deep.equal([zed.id]);
      expect(idsOf(await get('users?status=suspended'))).to.deep.equal([zed.id]);
      expect(idsOf(await get('users?role=admin&sortBy=userName'))).to.deep.equal([admin.id]);
      expect(await get(`users/${zed.id}`)).to.include({ email: zed.email, status: 'Suspended' });
      expect(await statusOf(admin.get(`/api/admin/users/${randomUUID()}`))).to.equal(404);
    });

    it('gain and lose a role at once', async () => {
      const mod = await service.member('mod');
      const queue = () => statusOf(mod.get('/api/Moderation/reports'));
      const { roles: held } = await dataOf(admin.post(roles(mod), { role: 'moderator' }));
      expect([held, await queue()]).to.deep.equal([['User', 'Moderator'], 200]);
      expect(await statusOf(mod.post(roles(mod), { role: 'Admin' }))).to.equal(403);
      await dataOf(admin.delete(`${roles(mod)}/Moderator`));
      expect(await queue()).to.equal(403);
    });

    it('always include an admin, even when two resign at once', async () => {
      expect(await statusOf(admin.delete(`${roles(admin)}/Admin`))).to.equal(409);
      const both = [admin, await service.staff()];
      const statuses = await Promise.all(both.map((each) => statusOf(each.delete(`${roles(each)}/Admin`))));
      admin = both[statuses.indexOf(409)];
      expect(statuses).to.have.members([204, 409]);
    });
  });

  describe('backups', () => {
    const folder = () => join(service.env.DATA_DIR, 'backups');
    async function backUp() {
      await dataOf(admin.post('/api/admin/backup'));
      await service.settled();
      return (await get('backup/status')).run;
    }

    it('run one at a time, and can be downloaded and deleted', async () => {
      await withErasurePaused(service.services.db, async () => {
        expect(await dataOf(admin.post('/api/admin/backup'))).to.include({ requestedBy: admin.id });
        expect(await statusOf(admin.post('/api/admin/backup'))).to.equal(409);
        await eventually(async () => expect((await get('backup/status')).run.state).to.equal('Running'));
      });
      await service.settled();
      const { state, file } = (await get('backup/status')).run;
      const { bytes } = await admin.get(`/api/admin/backup/${file}/download`);
      expect(state).to.equal('Succeeded');
      expect(bytes.equals(await readFile(join(folder(), file)))).to.equal(true);
      const { createdAt } = await manifestOf(join(folder(), file));
      expect(await get('backup')).to.deep.equal([{ name: file, bytes: bytes.length, createdAt }]);
      expect(await statusOf(ann.get(`/api/admin/backup/${file}/download`))).to.equal(403);
      await dataOf(admin.delete(`/api/admin/backup/${file}`));
      expect(await readdir(folder())).to.deep.equal([]);
    });

    it('follow the schedule, keep the newest, and touch no other file', async () => {
      await writeFile(join(folder(), 'notes.txt'), 'mine');
      const first = await backUp();
      await service.restart({ BACKUP_EVERY_HOURS: '3' });
      const counts = [];
      for (const hours of [1, 2, 3]) {
        service.clock.advance(hours * HOUR);
        await service.runSchedules();
        counts.push((await get('backup')).length);
      }
      expect(counts).to.deep.equal([1, 2, 2]);
      expect(await readdir(folder()))
        .to.include('notes.txt')
        .and.not.include(first.file);
      for (const name of ['notes.txt', '..%2Fbackups%2Fnotes.txt']) {
        expect(await statusOf(admin.get(`/api/admin/backup/${name}/download`))).to.equal(404);
        expect(await statusOf(admin.delete(`/api/admin/backup/${name}`))).to.equal(404);
      }
    });

    it('say why they failed', async () => {
      await rename(folder(), `${folder()}.aside`);
      await writeFile(folder(), 'not a folder');
      const { state, failure } = await backUp();
      await rm(folder());
      expect(state).to.equal('Failed');
      expect(failure).to.include('BACKUP_DIR');
      const logged = service.logs.findIndex(({ msg }) => msg === 'a backup run failed');
      expect(service.logs.splice(logged, 1)[0].level).to.equal(50);
    });
  });

  describe('projections', () => {
    const start = (kind, names = ['content']) => admin.post(`/api/admin/projections/${kind}`, { names });
    async function run(kind) {
      const { id } = await dataOf(start(kind));
      await service.settled();
      const ended = await get(`projections/${kind}`);
      expect(ended).to.include({ id, state: 'Succeeded' });
      return ended;
    }

    it('show damage when verified, without its text, and are mended by a rebuild', async () => {
      const post = await write(ann, marker());
      await service.sql(`update kith_read.posts set caption = 'damaged' where id = $1`, [post.id]);
      expect((await run('verify')).differences).to.deep.equal([
        { projection: 'content', table: 'posts', missing: 0, unexpected: 0, changed: 1 },
      ]);
      await run('rebuild');
      expect((await dataOf(ann.get(`/api/Post/${post.id}`))).caption).to.equal(post.caption);
      expect((await get('projections')).tracks[0]).to.include({ name: 'core', state: 'current' });
    });

    it('report the progress of a rebuild on another node', () =>
      withSecondNode(service, async (via) => {
        // A reader of the old table keeps the new one from being swapped in.
        await service.services.db.transaction(async (tx) => {
          await tx.query({ text: 'lock table setting_changes in access share mode', values: [] });
          await dataOf(start('rebuild', ['Settings']));
          await eventually(async () => {
            const { state, progress } = await get('projections/rebuild', via(admin));
            expect({ state, ...progress }).to.include({ state: 'Running', stage: 'core', percent: 100 });
          });
          expect(await statusOf(start('verify'))).to.equal(409);
        });
        await service.settled();
        expect((await get('projections/rebuild', via(admin))).state).to.equal('Succeeded');
      }));

    it("refuse an unknown name, and a run beside the command line's", async () => {
      expect((await start('rebuild', ['nonsense'])).error.message).to.include('Choose from core');
      const busy = await excludingRebuilds(service.services.db, {}, () => statusOf(start('rebuild')));
      expect(busy).to.equal(409);
    });
  });

  describe('events', () => {
    it('are found by request, stream and type, without personal fields', async () => {
      const caption = marker();
      const { data: post, headers } = await ann.post(`/api/Post/users/${ann.id}`, { caption });
      const byRequest = `requestId=${headers.get('x-request-id')}&type=postcreated`;
      for (const filter of [byRequest, `stream=post-${post.id}`, `stream=post-${post.id.slice(0, -2)}*`]) {
        const { items } = await get(`events?${filter}`);
        expect(items.map(({ data }) => data.postId)).to.deep.equal([post.id]);
        expect(JSON.stringify(items)).not.to.match(new RegExp(`${caption}|sealed`));
      }
    });

    it('come in pages that miss none and repeat none', async () => {
      const paged = [];
      let page = { hasNext: true, nextAfter: '' };
      while (page.hasNext) {
        page = await get(`events?type=MemberRegistered&pageSize=2&after=${page.nextAfter}`);
        paged.push(...page.items.map(({ data }) => data.memberId));
      }
      expect(paged).to.deep.equal(
        idsOf(await service.sql('select id from kith_read.members order by ordinal')),
      );
      expect((await get(`events?after=${'9'.repeat(30)}`)).items).to.deep.equal([]);
    });
  });

  describe('jobs', () => {
    it('that failed are listed with their error, and can be retried or discarded', async () => {
      const { db } = service.services;
      const doomed = () => job({ name: 'erase-keys', maxAttempts: 1 }, { ids: [randomUUID()] });
      const [first, second] = await withErasurePaused(db, async () => {
        await enqueue(db, [doomed(), doomed()]);
        return eventually(async () => {
          const failed = await get('jobs?state=failed&name=erase-keys');
          expect(failed).to.have.length(2);
          return failed;
        });
      });
      expect(first.lastError).to.include('paused');
      expect(await get('jobs/summary')).to.deep.include({ name: 'erase-keys', state: 'Failed', count: 2 });
      await dataOf(admin.post(`/api/admin/jobs/${first.id}/retry`));
      await dataOf(admin.delete(`/api/admin/jobs/${second.id}`));
      await service.settled();
      expect(await get('jobs?name=erase-keys')).to.deep.equal([]);
      expect(await statusOf(admin.post(`/api/admin/jobs/${first.id}/retry`))).to.equal(404);
    });

    it('that wait can be neither hurried nor discarded', async () => {
      await enqueue(service.services.db, [job({ name: 'erase-keys' }, { ids: [] }, HOUR)]);
      const [{ id }] = await get('jobs?state=Waiting&name=erase-keys');
      expect(await statusOf(admin.post(`/api/admin/jobs/${id}/retry`))).to.equal(409);
      expect(await statusOf(admin.delete(`/api/admin/jobs/${id}`))).to.equal(409);
    });
  });
});
