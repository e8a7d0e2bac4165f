import { setTimeout as sleep } from 'node:timers/promises';
import type { Services } from './command.ts';

export interface Health {
  readonly canServe: boolean;
  /** What is wrong, in sentences. A trailing projection that has halted does not stop the service. */
  readonly problems: string[];
}

const PATIENCE_MS = 2000;

function unlessItFails<Result>(check: Promise<Result>): Promise<Result | undefined> {
  return Promise.race([check.catch(() => undefined), sleep(PATIENCE_MS, undefined, { ref: false })]);
}

export async function checkHealth({ core, store }: Services): Promise<Health> {
  const [tracks, head] = await Promise.all([unlessItFails(core.refresh()), unlessItFails(store.head())]);
  const fatal = [
    tracks === undefined && 'The database does not answer.',
    head === undefined && 'The event store does not answer.',
    core.trouble !== undefined && `${core.trouble}.`,
  ].filter((problem) => problem !== false);
  const halts = (tracks ?? []).flatMap(({ name, halt }) =>
    halt ? [`${name} is halted at event ${halt.eventId} (${halt.type}), position ${halt.position}.`] : [],
  );
  return {
    canServe: fatal.length === 0,
    problems: [...fatal, ...halts],
  };
}
