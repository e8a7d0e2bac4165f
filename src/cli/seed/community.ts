import pMap from 'p-map';
import { backdated, type Command, newCommand } from '../../commands/engine/command.ts';
import { earlier } from '../../platform/clock.ts';
import type { Services } from '../../services.ts';
import { withProgress } from '../progress.ts';
import type { Picker } from './invention.ts';

const CONCURRENCY = 200;

/** What each part of seeding works with. Members go by their numbers. */
export interface Community {
  readonly pick: Picker;
  readonly friends: ReadonlyMap<number, readonly number[]>;
  idOf(member: number): string;
  /** A command of the member's, given `agoMs` before seeding began. */
  as(member: number, agoMs?: number): Command;
  readonly step: Step;
  /** Waits until all that has been done so far has made its notifications. */
  untilNotified(): Promise<void>;
}

/** Works through the items side by side, under a progress bar. */
export type Step = <Item, Result>(
  label: string,
  items: readonly Item[],
  work: (item: Item, index: number) => Promise<Result>,
) => Promise<Result[]>;

export const stepsUntil =
  (signal: AbortSignal): Step =>
  (label, items, work) =>
    withProgress(label, items.length, (advance) =>
      pMap(items, (item, index) => work(item, index).finally(advance), { concurrency: CONCURRENCY, signal }),
    );

export function communityOf(
  services: Services,
  ids: ReadonlyMap<number, string>,
  given: Pick<Community, 'pick' | 'friends' | 'step' | 'untilNotified'>,
): Community {
  const began = services.clock.now();
  const idOf = (member: number): string => ids.get(member) as string;
  return {
    ...given,
    idOf,
    as: (member, agoMs = 0) => backdated(newCommand(services, idOf(member)), earlier(began, agoMs)),
  };
}
