import { Command } from 'commander';
import { checkedIdentity } from '../../eventstore/identity.ts';
import { noteOlderLog } from '../../operations/backups/positions.ts';
import { locate, readCursors } from '../../operations/export-cursors.ts';
import { systemClock } from '../../platform/clock.ts';
import { OperatorError } from '../../platform/errors.ts';
import { readSettings } from '../../platform/settings.ts';
import { rebuild } from '../../projections/engine/rebuild.ts';
import type { ProgressOptions } from '../../projections/engine/replay.ts';
import { rewind } from '../../projections/engine/rewind.ts';
import { select } from '../../projections/engine/selection.ts';
import { snapshot } from '../../projections/engine/snapshot.ts';
import { type FollowerStatus, status, statusOf } from '../../projections/engine/status.ts';
import { verify } from '../../projections/engine/verify.ts';
import { groups } from '../../projections/index.ts';
import type { Services } from '../../services.ts';
import { withStages } from '../progress.ts';
import { withKith } from '../run.ts';
import { withStores } from '../stores.ts';
import { timeArgument } from '../time-argument.ts';
import { rebuildReport, snapshotReport, statusReport, verifyReport } from './reports.ts';
import { urlCommand } from './url.ts';

interface Flags {
  readonly all?: boolean;
  readonly json?: boolean;
}

/** Checked before anything starts, so that a slip of the finger is answered at once. */
function chosen(words: readonly string[], { all }: Flags): string[] | undefined {
  const names = words.flatMap((word) => word.split(',')).filter(Boolean);
  if (names.length > 0 && all) throw new OperatorError('Give either names or --all.');
  if (names.length === 0) return undefined;
  select(groups, names);
  return names;
}

function replaying<Result>(
  work: (services: Services, progressOptions: ProgressOptions) => Promise<Result>,
): Promise<Result> {
  return withKith([], (services, signal) =>
    withStages((show) =>
      work(services, {
        signal,
        onProgress: ({ group, fraction }) => show({ stage: group, percent: Math.floor(100 * fraction) }),
      }),
    ),
  );
}

function print<Result>(result: Result, { json }: Flags, inWords: (result: Result) => string[]): void {
  console.log(json ? JSON.stringify(result, null, 2) : inWords(result).join('\n'));
}

function naming(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .argument('[names...]', 'projections, or a track such as "core"')
    .option('--all', 'every projection')
    .option('--json', 'report as JSON');
}

async function cursorStatuses(services: Services): Promise<FollowerStatus[]> {
  const statuses = (await readCursors(services.db)).map(async (cursor) => {
    const { position } = await locate(services, cursor);
    return statusOf(services, { name: cursor.name, position, halt: null });
  });
  return Promise.all(statuses);
}

const statusCommand = naming(
  'status',
  'show how far projections, reactors and export cursors have got, and what halts them',
).action(async (words: string[], flags: Flags) => {
  const names = chosen(words, flags);
  print(
    await withKith([], async (services, signal) => ({
      ...(await status(services, groups, { names, signal })),
      cursors: names ? [] : await cursorStatuses(services),
    })),
    flags,
    statusReport,
  );
});

const rebuildCommand = naming(
  'rebuild',
  'build read models anew from the log, while the old ones serve',
).action(async (words: string[], flags: Flags) => {
  const names = chosen(words, flags);
  if (!names && !flags.all) throw new OperatorError('Name the projections to rebuild, or give --all.');
  const rebuilt = await replaying((services, progressOptions) =>
    rebuild(services, groups, { names, ...progressOptions }),
  );
  print({ tracks: rebuilt }, flags, rebuildReport);
});

const verifyCommand = naming(
  'verify',
  'replay the log and compare the live read models with it, row for row',
).action(async (words: string[], flags: Flags) => {
  const names = chosen(words, flags);
  const verified = await replaying((services, progressOptions) =>
    verify(services, groups, { names, ...progressOptions }),
  );
  const damaged = verified.flatMap(({ differences }) => differences.map(({ projection }) => projection));
  print({ ok: damaged.length === 0, tracks: verified }, flags, verifyReport);
  if (damaged.length === 0) return;
  const remedy = `kith projections rebuild ${[...new Set(damaged)].join(' ')}`;
  throw new OperatorError(`The read models differ from the log. To mend them, run "${remedy}".`);
});

const snapshotCommand = new Command('snapshot')
  .description('put every read model as it stood at a moment, without personal fields, in a schema for SQL')
  .requiredOption('--at <time>', 'the moment; in UTC unless it has an offset', timeArgument)
  .requiredOption('--schema <name>', 'a new schema, or an earlier snapshot to replace')
  .option('--json', 'report as JSON')
  .action(async ({ at, schema, ...flags }: Flags & { at: number; schema: string }) => {
    const taken = await replaying((services, progressOptions) =>
      snapshot(services, groups, { at: new Date(at), schema, ...progressOptions }),
    );
    print(taken, flags, snapshotReport);
  });

const rewindCommand = new Command('rewind')
  .description('go on with a log that was put back to an older copy, without the events that it lacks')
  .action(async () => {
    const moved = await withStores(readSettings(process.env), async (stores) => {
      const identity = await checkedIdentity(stores.store, stores.db);
      const strays = await rewind(stores);
      if (identity && strays.tracks.length + strays.reactors.length > 0)
        await noteOlderLog(stores, identity.logId, systemClock.now());
      return strays;
    });
    const count = moved.tracks.length + moved.reactors.length;
    console.log(
      count === 0
        ? 'Every checkpoint is in the log, and nothing was changed.'
        : `Put back ${count} checkpoints. Start Kith: it builds the read models anew from the log.`,
    );
  });

export const projectionsCommand: Command = new Command('projections')
  .addCommand(statusCommand)
  .addCommand(rebuildCommand)
  .addCommand(verifyCommand)
  .addCommand(rewindCommand)
  .addCommand(snapshotCommand)
  .addCommand(urlCommand);
