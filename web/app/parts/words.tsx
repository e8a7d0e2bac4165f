import type { VNode } from 'preact';
import { createStore, useStore } from '../../shared/store.ts';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const WEEK_SECONDS = 7 * 86_400;

export const OWN_TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

/** Changes once a minute, so that "just now" does not stay. */
const minute = createStore(0);
setInterval(() => minute.set(minute.get() + 1), 60_000);

function ago(time: Date): string {
  const seconds = (Date.now() - time.getTime()) / 1000;
  if (seconds > WEEK_SECONDS) return time.toLocaleDateString([], { dateStyle: 'medium' });
  const [unit, length] = UNITS.find(([, each]) => seconds >= each) ?? [];
  return unit ? relative.format(-Math.floor(seconds / length), unit) : 'just now';
}

export function Ago({ at }: { at: string }): VNode {
  useStore(minute);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {ago(new Date(at))}
    </time>
  );
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString()} ${count === 1 ? one : many}`;

/** Keeps a right-to-left name from reordering the sentence around it, as `<bdi>` does in markup. */
export const isolated = (name: string): string => `\u2068${name}\u2069`;
