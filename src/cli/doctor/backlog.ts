import { systemClock } from '../../platform/clock.ts';
import { countJobs } from '../../platform/queue/records.ts';
import { describeHalt } from '../../projections/engine/faults.ts';
import { type FollowerStatus, status } from '../../projections/engine/status.ts';
import { groups } from '../../projections/index.ts';
import type { Stores } from '../../stores.ts';
import { type Finding, fine, problem, warning } from './findings.ts';

const TOLERATED_LAG_SECONDS = 30;

function faultOf({ name, state, lag, halt }: FollowerStatus, role: 'projector' | 'worker'): Finding[] {
  const start = `Start "kith serve", with the ${role} role`;
  if (halt) {
    const advice = 'It goes on once a release that can handle this event runs.';
    return [problem('lag', `${name} is halted at ${describeHalt(halt)}\n${advice}`)];
  }
  if (state === 'missing') return [warning('lag', `${name} has tables missing. ${start}, to build them.`)];
  if (lag.seconds <= TOLERATED_LAG_SECONDS) return [];
  return [warning('lag', `${name} is ${lag.seconds} s behind the log. ${start}, unless it is catching up.`)];
}

async function checkLag({ db, store }: Stores): Promise<Finding[]> {
  const found = await status({ db, store, clock: systemClock }, groups);
  if (found.head === '0') return [];
  const faults = [
    ...found.tracks.flatMap((group) => faultOf(group, 'projector')),
    ...found.reactors.flatMap((reactor) => faultOf(reactor, 'worker')),
  ];
  const allWell = `No read model or reactor is over ${TOLERATED_LAG_SECONDS} s behind.`;
  return faults.length > 0 ? faults : [fine('lag', allWell)];
}

async function checkJobs({ db }: Stores): Promise<Finding> {
  const failed = (await countJobs(db)).filter(({ state }) => state === 'Failed');
  if (failed.length === 0) return fine('jobs', 'None has failed for good.');
  const counts = failed.map(({ name, count }) => `${count} ${name}`).join(', ');
  return warning('jobs', `Failed for good: ${counts}. See why, and retry them, in the console at /admin.`);
}

export async function checkBacklog(stores: Stores): Promise<Finding[]> {
  return [...(await checkLag(stores)), await checkJobs(stores)];
}
