// Dates are YYYY-MM-DD.
import { localTime } from './local-time.ts';

const LEAP_DAY = '02-29';
const LEAP_DAY_OTHERWISE = '02-28';
const DAY_MS = 24 * 60 * 60 * 1000;

const yearOf = (date: string): number => Number(date.slice(0, 4));
const dayOf = (date: string): string => date.slice(5, 10);
const isLeap = (year: number): boolean => new Date(Date.UTC(year, 1, 29)).getUTCMonth() === 1;

function comesRound(date: string, today: string): boolean {
  const day = dayOf(date) === LEAP_DAY && !isLeap(yearOf(today)) ? LEAP_DAY_OTHERWISE : dayOf(date);
  return day === dayOf(today) && yearOf(today) > yearOf(date);
}

export interface Dates {
  readonly dateOfBirth: string | null;
  readonly joinedAt: string;
  readonly timeZone: string;
}

export interface Occasions {
  /** The present year, if it is their birthday. */
  readonly birthdayYear?: number;
  /** How long ago they joined, if it was on this day. */
  readonly yearsAsMember?: number;
}

/** What a member has to celebrate, by the calendar where they are. */
export function occasionsOf({ dateOfBirth, joinedAt, timeZone }: Dates, now: Date): Occasions {
  const today = localTime(now, timeZone).date;
  const joinedOn = localTime(new Date(joinedAt), timeZone).date;
  return {
    ...(dateOfBirth && comesRound(dateOfBirth, today) && { birthdayYear: yearOf(today) }),
    ...(comesRound(joinedOn, today) && { yearsAsMember: yearOf(today) - yearOf(joinedOn) }),
  };
}

/**
 * Every MM-DD that a birth, or a sign-up in UTC, can have had if it is being celebrated somewhere now.
 * A time zone moves each of the two dates by up to a day.
 */
export function daysNear(now: Date): string[] {
  const days = [-2, -1, 0, 1, 2].map((away) => dayOf(new Date(now.getTime() + away * DAY_MS).toISOString()));
  return days.includes(LEAP_DAY_OTHERWISE) ? [...days, LEAP_DAY] : days;
}
