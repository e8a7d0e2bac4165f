import * as Chosen from '../../domain/admin/settings.ts';
import {
  asVariables,
  namesIn,
  type Offered,
  offeredOf,
  type SettingName,
} from '../../operations/admin/offered-settings.ts';
import { keepRunning, type Stoppable } from '../../platform/concurrency/background.ts';
import type { Services } from '../../services.ts';
import type { Command } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';

function adopt(services: Services, { revision, chosen }: Chosen.State): void {
  services.overrideSettings(asVariables(chosen), revision);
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
  const environment = offeredOf(services.environment);
  return { ...offeredOf(services.settings), overridden: namesIn(chosen), environment };
}

/** A setting that is wanted as `undefined` goes back to the environment's value. */
export async function changeSettings(command: Command, wanted: Partial<Offered>): Promise<void> {
  const { services, actorId } = command;
  const environment = offeredOf(services.environment);
  const { state } = await execute(command, Chosen.stream(), (current) =>
    Chosen.choose(current, actorId, wanted, environment),
  );
  adopt(services, state);
}

export function resetSettings(command: Command, names: readonly SettingName[]): Promise<void> {
  return changeSettings(command, Object.fromEntries(names.map((name) => [name, undefined])));
}
