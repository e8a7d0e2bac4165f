import { setTimeout as sleep } from 'node:timers/promises';
import { mirrorProblem } from '../backup/mirror/status.ts';
import { mirrorStatus } from './admin/backups.ts';
import type { Services } from './command.ts';

export interface Health {
  readonly canServe: boolean;
  /** What is wrong, in sentences. The service goes on without Redis, a trailing projection or a reactor. */
  readonly problems: string[];
}

const PATIENCE_MS = 2000;

export function unlessItFails<Result>(check: Promise<Result>): Promise<Result | undefined> {
  return Promise.race([check.catch(() => undefined), sleep(PATIENCE_MS, undefined, { ref: false })]);
}

export async function checkHealth(services: Services): Promise<Health> {
  const { storage, core, store, bus, clock } = services;
  const [tracks, reactors = [], head, mirror] = await Promise.all([
    unlessItFails(core.refresh()),
    unlessItFails(core.reactors()),
    unlessItFails(store.head()),
    unlessItFails(mirrorStatus(services)),
    unlessItFails(core.checkLog()),
  ]);
  const fatal = [
    tracks === undefined && 'The database does not answer.',
    head === undefined && 'The event store does not answer.',
    core.trouble !== undefined && `${core.trouble}.`,
  ].filter((problem) => problem !== false);
  const followers = [
    ...(tracks ?? []),
    ...reactors.map((each) => ({ ...each, name: `The reactor ${each.name}` })),
  ];
  const halts = followers.flatMap(({ name, halt }) =>
    halt ? [`${name} is halted at event ${halt.eventId} (${halt.type}), position ${halt.position}.`] : [],
  );
  const gaps = (tracks ?? [])
    .filter(({ isWhole }) => !isWhole)
    .map(({ name }) => `${name} has tables missing.`);
  const unmirrored = mirror && mirrorProblem(mirror, clock.now());
  const apart = bus.isConnected ? [] : ['Redis does not answer.'];
  return {
    canServe: fatal.length === 0,
    problems: [
      ...fatal,
      ...(await storage.problems()),
      ...apart,
      ...halts,
      ...gaps,
      ...(unmirrored ? [unmirrored] : []),
    ],
  };
}
