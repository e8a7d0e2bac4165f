import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { expect } from 'chai';
import { Shutdown } from '../../src/platform/concurrency/background.ts';
import { OperatorError } from '../../src/platform/errors.ts';
import { useEmbeddedPostgres } from '../../src/platform/postgres/embedded/index.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { runSql, scratchFolder, silentLogger } from '../support/postgres.ts';

const use = (DATA_DIR, POSTGRES_BIN = process.env.POSTGRES_BIN) =>
  useEmbeddedPostgres({ DATA_DIR, POSTGRES_BIN }, silentLogger);

describe('the embedded database', () => {
  describe('in a long, odd path under a closed folder', () => {
    const users = new Shutdown();
    const enter = async (path = dataDir) => users.add(await use(path));
    const pidFile = () => join(dataDir, 'postgres/cluster/postmaster.pid');
    let dataDir, url, socketFolder;

    before(async () => {
      dataDir = join(await scratchFolder(), `Ann's "données", $HOME & 100% ${'long '.repeat(20)}`);
      [{ url }] = await Promise.all([enter(), enter()]);
      socketFolder = new URL(url).searchParams.get('host');
      await runSql(url, 'create table public.notes as select 7 as kept');
    });
    afterEach(() => users.stop());
    after(() => rm(socketFolder, { recursive: true }));

    const expectData = async () =>
      expect(await runSql(url, 'select kept from notes')).to.deep.equal([{ kept: 7 }]);

    it('is made once by two that start together, and admits nobody else', async () => {
      await expectData();
      expect(await runSql(url, 'show listen_addresses')).to.deep.equal([{ listen_addresses: '' }]);
      expect((await stat(socketFolder)).mode & 0o777).to.equal(0o700);
    });

    it('is shared, through a link too, and stopped by the last to leave', async () => {
      const link = join(await scratchFolder(), 'link');
      await symlink(dataDir, link);
      const [first, second] = [await enter(), await enter(link)];
      await first.stop();
      await expectData();
      await second.stop();
      expect(existsSync(pidFile())).to.equal(false);
    });

    it('comes back with its data when it is killed', async () => {
      await enter();
      const pid = async () => Number.parseInt(await readFile(pidFile(), 'utf8'), 10);
      const killed = await pid();
      process.kill(killed, 'SIGKILL');
      await eventually(async () => {
        expect(await pid()).not.to.equal(killed);
        await expectData();
      });
    });
  });

  describe('as root under a closed folder, where user namespaces are refused', () => {
    const { PATH } = process.env;
    before(async function () {
      if (process.getuid() !== 0) this.skip();
      const refusing = await scratchFolder();
      await symlink('/bin/false', join(refusing, 'unshare'));
      process.env.PATH = refusing + delimiter + PATH;
    });
    after(() => {
      process.env.PATH = PATH;
    });

    it('opens no folder to another user, and keeps its data, also once namespaces are allowed', async () => {
      const dataDir = await scratchFolder();
      const first = await use(dataDir);
      await runSql(first.url, 'create table public.notes as select 7 as kept').finally(first.stop);
      for (const folder of [dataDir, join(dataDir, 'postgres')]) {
        const { uid, mode } = await stat(folder);
        expect([uid, mode & 0o777], folder).to.deep.equal([0, 0o700]);
      }

      process.env.PATH = PATH;
      const second = await use(dataDir);
      const notes = await runSql(second.url, 'select kept from notes').finally(second.stop);
      expect(notes).to.deep.equal([{ kept: 7 }]);
    });
  });

  describe('says what to do', () => {
    const expectAdvice = async (start, words) =>
      expect(await rejection(start))
        .to.be.instanceOf(OperatorError)
        .with.property('message')
        .that.matches(words);

    it('without binaries', async () => {
      const folder = await scratchFolder();
      await expectAdvice(use(folder, folder), /found none in .*apt-get install postgresql/);
    });

    it('with data from another major version', async () => {
      const folder = await scratchFolder();
      await mkdir(join(folder, 'postgres/cluster'), { recursive: true });
      await writeFile(join(folder, 'postgres/cluster/PG_VERSION'), '99\n');
      await expectAdvice(
        use(folder),
        /made by PostgreSQL 99.*postgresql-99.*kith backup.*secrets.*kith restore/s,
      );
    });

    it('when the data folder cannot be made', async () => {
      const file = join(await scratchFolder(), 'file');
      await writeFile(file, '');
      await expectAdvice(use(file), /check DATA_DIR/);
    });
  });
});
