import { appendFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import sinon from 'sinon';
import { exportEvents } from '../../src/cli/events/export.ts';
import { DAY, systemClock } from '../../src/platform/clock.ts';
import { carryOut } from '../../src/platform/disk/moves.ts';
import { backupOf, logOf, restoreInto, settle, useSource } from '../backups/support.ts';
import { write } from '../support/actions.ts';
import { runCli, startCli } from '../support/cli.ts';
import { rejection } from '../support/eventually.ts';
import { scratchFolder } from '../support/postgres.ts';

const idsOf = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line).id);
const idsIn = async (path) => idsOf(await readFile(path, 'utf8'));
const loggedIds = async ({ services }) => (await logOf(services.store)).map(({ id }) => id);
const runExport = ({ services }, options, signal = new AbortController().signal, show = undefined) =>
  exportEvents(services, { format: 'ndjson', ...options }, signal, show);

describe("an export's cursor", () => {
  const { kith, newTarget } = useSource({ eventStoreDb: false });
  let author, folder, out;
  before(async () => {
    author = await kith.member('author');
  });
  beforeEach(async () => {
    folder = await scratchFolder();
    out = join(folder, 'log.ndjson');
  });
  const act = () => write(author).then(() => kith.settled());

  it('moves only when all has been printed, and shows its lag', async () => {
    const args = ['events', 'export', '--cursor', 'Printed'];
    await act();
    const unread = startCli(args, { env: kith.env });
    unread.child.stdout.destroy();
    expect((await unread.finished).stderr).to.include('has not moved');
    const first = await runCli(args, { env: kith.env });
    await act();
    const status = await runCli(['projections', 'status'], { env: kith.env });
    const second = await runCli(args, { env: kith.env });

    expect(idsOf(first.stdout + second.stdout)).to.deep.equal(await loggedIds(kith));
    expect(status.stdout).to.match(
      new RegExp(`cursor printed +behind .* lag ${idsOf(second.stdout).length} event`),
    );
  });

  it('delivers each event once, whether a run fails before it counts or after', async () => {
    const options = { cursor: 'crashing', out };
    await runExport(kith, options);
    await act();
    const crash = () => expect.fail('crash');
    expect((await rejection(runExport(kith, options, undefined, crash))).message).to.equal('crash');

    const list = join(folder, 'log.erasures.csv');
    await rm(list);
    await mkdir(join(list, 'in the way'), { recursive: true });
    await rejection(runExport(kith, options));
    await appendFile(out, '{"half a li');
    await rm(list, { recursive: true });
    await act();
    await runExport(kith, options);
    expect(await idsIn(out)).to.deep.equal(await loggedIds(kith));
  });

  it('lets two runs at once take turns', async () => {
    await Promise.all([1, 2].map(() => runExport(kith, { cursor: 'rivals', out })));
    expect(await idsIn(out)).to.deep.equal(await loggedIds(kith));
  });

  it('refuses what would skip or double events', async () => {
    await runExport(kith, { cursor: 'posts', out, type: ['PostCreated'] });
    expect((await rejection(runExport(kith, { cursor: 'posts', out }))).message).to.include(
      'made with --type PostCreated',
    );
    expect((await rejection(runExport(kith, { cursor: 'other', out }))).message).to.include('is not empty');
    expect((await rejection(runExport(kith, { format: 'parquet', out: folder }))).message).to.include(
      'is not empty',
    );
  });

  for (const [what, isBackupOlder] of [
    ['a move to EventStoreDB, and back', false],
    ['a restore of an older backup onto it', true],
  ]) {
    it(`goes on after ${what}`, async () => {
      const options = { cursor: `moved-${isBackupOlder}`, out };
      await runExport(kith, options);
      await act();
      const archive = await backupOf(kith);
      if (isBackupOlder) await act().then(() => runExport(kith, options));
      const before = await loggedIds(kith);

      const target = await newTarget({ eventStoreDb: true });
      await restoreInto(target, archive);
      await settle(target);
      await target.start();
      await write(await target.member('settler'));
      await target.settled();
      await runExport(target, options);
      await runExport(target, options);
      expect(await idsIn(out)).to.deep.equal([...new Set([...before, ...(await loggedIds(target))])]);
      if (isBackupOlder) return;

      const back = await newTarget();
      const moved = await backupOf(target);
      // The double's positions begin where a log of petabytes would end, which is worth two days of offset.
      const clock = sinon.stub(systemClock, 'now').returns(new Date(Date.now() + 3 * DAY));
      await restoreInto(back, moved).finally(() => clock.restore());
      await settle(back);
      await back.start();
      await write(await back.member());
      await back.settled();
      await runExport(back, options);
      expect(await idsIn(out)).to.deep.equal(await loggedIds(back));
      const positions = (await readFile(out, 'utf8')).match(/(?<="position":")\d+/g);
      expect(positions).to.deep.equal(positions.toSorted());
    });
  }

  it('delivers a draft whole to a file that has been taken away', async () => {
    const from = join(folder, 'draft');
    await writeFile(from, 'new\n');
    await carryOut([{ from, to: out, kept: 100 }]);
    expect(await readFile(out, 'utf8')).to.equal('new\n');
  });
});
