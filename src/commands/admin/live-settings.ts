import * as Chosen from '../../domain/admin/settings.ts';
import { keepRunning, type Stoppable } from '../../platform/background.ts';
import type { Command, Services } from '../command.ts';
import { execute, stateOf } from '../execute.ts';
import { asVariables, namesIn, type Offered, offeredOf, type SettingName } from './offered-settings.ts';

interface Node {
  /** What the node started with. */
  readonly environment: Offered;
  /** Of the choices that it has adopted. */
  revision: number;
}

const nodes = new WeakMap<Services, Node>();

function nodeOf(services: Services): Node {
  const node = nodes.get(services) ?? { environment: offeredOf(services.settings), revision: 0 };
  nodes.set(services, node);
  return node;
}

/** Commands and the follower both bring news, so it can come out of order. */
function adopt(services: Services, { revision, chosen }: Chosen.State): void {
  const node = nodeOf(services);
  if (revision <= node.revision) return;
  node.revision = revision;
  services.overrideSettings(asVariables(chosen));
}

export async function adoptChosenSettings(services: Services): Promise<Chosen.State> {
  const state = await stateOf(services, Chosen.stream());
  adopt(services, state);
  return state;
}

/** Returns once this node has what admins have chosen so far, and keeps it in step from then on. */
export async function followSettings(services: Services): Promise<Stoppable> {
  const { store, core, logger } = services;
  let position = await store.head();
  await adoptChosenSettings(services);
  return keepRunning('following the settings', logger, async (signal) => {
    for await (const events of core.follow(position, signal)) {
      if (events.some(({ type }) => type === 'ApplicationSettingsChanged'))
        await adoptChosenSettings(services);
      position = events.at(-1)?.position ?? position;
    }
  });
}

export interface SettingsReport extends Offered {
  readonly overridden: SettingName[];
  readonly environment: Offered;
}

export async function readLiveSettings(services: Services): Promise<SettingsReport> {
  const { chosen } = await adoptChosenSettings(services);
  const { environment } = nodeOf(services);
  return { ...offeredOf(services.settings), overridden: namesIn(chosen), environment };
}

/** A setting that is wanted as `undefined` goes back to the environment's value. */
export async function changeSettings(command: Command, wanted: Partial<Offered>): Promise<void> {
  const { services, actorId } = command;
  const { environment } = nodeOf(services);
  const { state } = await execute(command, Chosen.stream(), (current) =>
    Chosen.choose(current, actorId, wanted, environment),
  );
  adopt(services, state);
}

export function resetSettings(command: Command, names: readonly SettingName[]): Promise<void> {
  return changeSettings(command, Object.fromEntries(names.map((name) => [name, undefined])));
}
