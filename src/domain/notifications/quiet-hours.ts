import { localTime } from './local-time.ts';
import type { Preferences } from './preferences.ts';

export type QuietHours = Pick<
  Preferences,
  'quietHoursEnabled' | 'quietHoursStart' | 'quietHoursEnd' | 'timeZone'
>;

const MINUTES_A_DAY = 24 * 60;

const minuteOfDay = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

const minutesBetween = (from: string, to: string): number =>
  (minuteOfDay(to) - minuteOfDay(from) + MINUTES_A_DAY) % MINUTES_A_DAY;

/** By the member's wall clock, so a change of daylight saving may make the real wait shorter or longer. */
export function quietMinutesLeft(hours: QuietHours, now: Date): number {
  const { quietHoursEnabled, quietHoursStart: start, quietHoursEnd: end, timeZone } = hours;
  if (!quietHoursEnabled) return 0;
  return Math.max(minutesBetween(start, end) - minutesBetween(start, localTime(now, timeZone).time), 0);
}

/** From the start up to, but not including, the end. If the two are equal it is never quiet. */
export function isQuiet(hours: QuietHours, now: Date): boolean {
  return quietMinutesLeft(hours, now) > 0;
}
