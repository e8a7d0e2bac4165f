import { randomBytes, randomUUID } from 'node:crypto';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { expect } from 'chai';
import { checkArchive } from '../../src/operations/backups/archive-reader.ts';
import { writeArchive } from '../../src/operations/backups/archive-writer.ts';
import { backUp } from '../../src/operations/backups/backup.ts';
import { MINUTE } from '../../src/platform/clock.ts';
import { stake } from '../../src/vault/claims.ts';
import { erase } from '../../src/vault/erasure.ts';
import { runCli } from '../support/cli.ts';
import { rejection } from '../support/eventually.ts';
import { backupOf, logOf, MASTER_KEY, newPath, restoreInto, useSource, withStoresOf } from './support.ts';

describe('backup and restore', () => {
  const { kith, newTarget, putFile } = useSource({ eventStoreDb: false });
  const now = new Date();
  let path;

  before(async () => {
    await kith.member();
    await putFile('photo', randomBytes(200_000));
    path = await backupOf(kith);
  });

  async function fileOf(bytes) {
    const file = await newPath();
    await writeFile(file, bytes);
    return file;
  }

  describe('a backup', () => {
    it('leaves the earlier one, and nothing else, when it fails or is interrupted', async () => {
      const file = await backupOf(kith);
      const earlier = await readFile(file);
      const { blobs } = kith.services;
      async function* halfAFile() {
        yield Buffer.from('half');
        throw new Error('The disk failed.');
      }
      const broken = async () => ({ size: 8, stream: Readable.from(halfAFile()) });
      const failing = { ...kith.services, blobs: { list: () => blobs.list(), read: broken } };
      expect((await rejection(backUp(failing, file, { now }))).message).to.equal('The disk failed.');

      const interruption = new AbortController();
      const onProgress = () => interruption.abort(new Error('Interrupted.'));
      const error = await rejection(
        backUp(kith.services, file, { now, onProgress, signal: interruption.signal }),
      );
      expect(error.message).to.equal('Interrupted.');
      expect(await readdir(dirname(file))).to.deep.equal(['kith.tar']);
      expect((await readFile(file)).equals(earlier)).to.equal(true);
    });

    it('replaces no file but an earlier backup of the same log, and names a folder that is missing', async () => {
      const notes = await fileOf('my notes');
      expect((await rejection(backUp(kith.services, notes, { now }))).message).to.include(
        'not an earlier backup',
      );
      expect(await readFile(notes, 'utf8')).to.equal('my notes');
      const astray = join(dirname(notes), 'nowhere', 'kith.tar');
      expect((await rejection(backUp(kith.services, astray, { now }))).message).to.include(
        `Could not write ${astray}`,
      );
    });

    it('lets nothing be erased while it runs', async () => {
      const { blobs, vault } = kith.services;
      let refusal;
      async function read(key) {
        refusal = await rejection(erase(vault, [randomUUID()]));
        return blobs.read(key);
      }
      await backUp({ ...kith.services, blobs: { list: () => blobs.list(), read } }, await newPath(), { now });
      expect(refusal.message).to.include('paused');
      await erase(vault, [randomUUID()]);
    });
  });

  describe('an archive', () => {
    it('is refused if it is cut short, has a bit flipped or is something else', async () => {
      const whole = await readFile(path);
      const flipped = (at) => Buffer.from(whole).fill(whole[at] ^ 1, at, at + 1);
      const summaryHeader = whole.indexOf('summary.json');
      for (const bytes of [
        whole.subarray(0, 100_000),
        whole.subarray(0, summaryHeader),
        whole.subarray(0, whole.lastIndexOf('checksum')),
        flipped(100_000),
        flipped(summaryHeader),
        flipped(whole.indexOf('createdAt') + 14),
      ]) {
        expect((await rejection(checkArchive(await fileOf(bytes)))).message).to.include(
          'is damaged, and nothing',
        );
      }
      for (const bytes of ['', 'my notes', randomBytes(5000)]) {
        expect((await rejection(checkArchive(await fileOf(bytes)))).message).to.include(
          'is not a Kith backup',
        );
      }
      expect((await rejection(checkArchive(await newPath()))).message).to.include('no such file');
    });

    it('of a later format is refused with advice', async () => {
      const file = await newPath();
      await writeArchive(file, undefined, (archive) =>
        archive.addJson('manifest.json', { format: 'kith-backup', version: 2 }),
      );
      expect((await rejection(checkArchive(file))).message).to.include('Upgrade Kith');
    });
  });

  describe('a restore', () => {
    it('says which key to set or copy, and leaves a new data folder untouched', async () => {
      const { env } = await newTarget({ MASTER_KEY: undefined, DATABASE_URL: undefined });
      const { code, stderr } = await runCli(['restore', path], { env });
      expect(code).to.equal(1);
      expect(stderr).to.include(`copy that file to ${join(env.DATA_DIR, 'secrets', 'MASTER_KEY')}`);
      expect(await readdir(env.DATA_DIR)).to.deep.equal([]);
    });

    it('refuses the wrong key, and then takes the right one', async () => {
      const target = await newTarget({ MASTER_KEY: randomBytes(32).toString('base64') });
      expect((await rejection(restoreInto(target, path))).message).to.include('MASTER_KEY is not the key');
      expect(await withStoresOf(target, ({ store }) => logOf(store))).to.deep.equal([]);
      target.env.MASTER_KEY = MASTER_KEY;
      await restoreInto(target, path);
    });

    it('refuses a target whose log, vault or media is in use, and changes nothing', async () => {
      const used = await newTarget();
      await used.start();
      const member = await used.member();
      await used.kith.stop();
      const newLogOnly = await newTarget({ eventStoreDb: true, DATABASE_URL: used.env.DATABASE_URL });
      const oldMedia = await newTarget({ DATA_DIR: kith.env.DATA_DIR });

      expect((await rejection(restoreInto(used, path))).message).to.include(
        'not empty: its log holds events',
      );
      expect((await rejection(restoreInto(newLogOnly, path))).message).to.include('not empty: its database');
      expect((await rejection(restoreInto(oldMedia, path))).message).to.include('not empty: its media');
      await used.start();
      await used.logIn(member);
    });

    it('frees an email that was claimed by a sign-up past the head', async () => {
      const { vault, db } = kith.services;
      const email = 'late@example.com';
      await stake(vault, db, { kind: 'email', value: email }, randomUUID(), new Date());
      const target = await newTarget();
      await restoreInto(target, await backupOf(kith));
      await target.start();
      target.clock.advance(2 * MINUTE);
      expect((await target.member('late', { email })).email).to.equal(email);
    });

    describe('with tables that it has never heard of', () => {
      const TABLES = `
        create table kith.z_parents (id bigint generated always as identity primary key, "odd name" text,
          bytes bytea, tags text[], doc jsonb, seen timestamptz, big numeric, twice numeric generated always as (big * 2) stored);
        create table kith.a_children (parent_id bigint not null references z_parents);
        create table kith.devices (id int primary key, session_id uuid references vault_sessions on delete cascade);
        create table kith.receipts (device_id int references devices)`;
      let grown;

      before(async () => {
        await kith.sql(`${TABLES};
          insert into z_parents ("odd name", bytes, tags, doc, seen, big) values
            (E'a "b" \\\\ \\n é', '\\x00ff', array['x,y', null], 'null', '2025-01-02 03:04:05.123456Z', 1234567890123456789012345),
            (null, null, null, null, null, null);
          insert into a_children select 1 from generate_series(1, 4500);
          insert into devices select 1, id from vault_sessions limit 1; insert into receipts values (1)`);
        grown = await backupOf(kith);
      });
      after(() => kith.sql('drop table z_parents, a_children, devices, receipts'));

      async function targetWith(statements) {
        const target = await newTarget();
        await withStoresOf(target, () => target.sql(statements));
        return target;
      }

      it('copies them exactly, into a release where they have grown, but not what hangs on sessions', async () => {
        const target = await targetWith(`${TABLES}; alter table a_children add added int not null default 7`);
        await restoreInto(target, grown);

        const parents = 'select p::text from z_parents p order by id';
        expect(await target.sql(parents)).to.deep.equal(await kith.sql(parents));
        expect(await target.sql('select sum(added)::int from a_children')).to.deep.equal([{ sum: 7 * 4500 }]);
        expect(await target.sql('select from devices union all select from receipts')).to.be.empty;
        expect(await target.sql('insert into z_parents default values returning id')).to.deep.equal([
          { id: '3' },
        ]);
      });

      it('refuses up front where they would not fit', async () => {
        const target = await targetWith(`${TABLES}; alter table z_parents drop tags`);
        expect((await rejection(restoreInto(target, grown))).message).to.include('no column z_parents.tags');
        await target.start();
      });
    });

    it('refuses an archive with events that it could not read', async () => {
      const source = await newTarget();
      await source.start([]);
      const record = { id: randomUUID(), type: 'PostCreated', data: {}, metadata: { version: 99 } };
      await source.services.store.append('post-future', -1, [record]);
      const error = await rejection(restoreInto(await newTarget(), await backupOf(source)));
      expect(error.message).to.include('version 99 of the event PostCreated');
    });

    it('refuses an archive made with migrations that it lacks', async () => {
      await kith.sql(`insert into migrations (name) values ('999-future')`);
      const future = await backupOf(kith).finally(() =>
        kith.sql(`delete from migrations where name = '999-future'`),
      );
      expect((await rejection(restoreInto(await newTarget(), future))).message).to.include('999-future');
    });
  });
});
