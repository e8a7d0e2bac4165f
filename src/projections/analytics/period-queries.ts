import { DAY, earlier } from '../../platform/clock.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';

export const PERIODS = ['day', 'week', 'month', 'year'] as const;
export type Period = (typeof PERIODS)[number];

const DAYS_IN: Record<Period, number> = { day: 1, week: 7, month: 30, year: 365 };

/** Whole days in UTC, the first and the last included. */
export interface Span {
  readonly from: string;
  readonly to: string;
}

export const dayOf = (isoTime: string): string => isoTime.slice(0, 10);

/** The period that ends today; or the one that ended `periodsAgo` of them earlier. */
export function spanOf(period: Period, now: Date, periodsAgo = 0): Span {
  const days = DAYS_IN[period];
  const daysAgo = (count: number): string => dayOf(earlier(now, count * DAY).toISOString());
  return { from: daysAgo(days * (periodsAgo + 1) - 1), to: daysAgo(days * periodsAgo) };
}

export function isWithin({ from, to }: Span, day: Sql): Sql {
  return sql`${day} between ${from}::date and ${to}::date`;
}

/** A table with a row for each `day`. */
export function calendarOf({ from, to }: Span): Sql {
  return sql`(select day::date from generate_series(${from}::timestamp, ${to}::timestamp, '1 day') day) calendar`;
}
