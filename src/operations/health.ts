import { setTimeout as sleep } from 'node:timers/promises';
import type { Services } from '../services.ts';
import { mirrorProblem, mirrorStatus } from './backups/mirror/status.ts';

export interface Health {
  readonly canServe: boolean;
  /** What is wrong, in sentences. The service goes on without Redis, a trailing projection or a reactor. */
  readonly problems: string[];
}

const TIMEOUT_MS = 2000;

export function unlessItFails<Result>(check: Promise<Result>): Promise<Result | undefined> {
  return Promise.race([check.catch(() => undefined), sleep(TIMEOUT_MS, undefined, { ref: false })]);
}

export async function checkHealth(services: Services): Promise<Health> {
  const { storage, core, store, bus, clock } = services;
  const [groups, reactors = [], head, mirror] = await Promise.all([
    unlessItFails(core.refresh()),
    unlessItFails(core.reactors()),
    unlessItFails(store.head()),
    unlessItFails(mirrorStatus(services)),
    unlessItFails(core.checkLog()),
  ]);
  const fatal = [
    groups === undefined && 'The database does not answer.',
    head === undefined && 'The event store does not answer.',
    core.trouble !== undefined && `${core.trouble}.`,
  ].filter((problem) => problem !== false);
  const followers = [
    ...(groups ?? []),
    ...reactors.map((each) => ({ ...each, name: `The reactor ${each.name}` })),
  ];
  const halts = followers.flatMap(({ name, halt }) =>
    halt ? [`${name} is halted at event ${halt.eventId} (${halt.type}), position ${halt.position}.`] : [],
  );
  const gaps = (groups ?? [])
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
