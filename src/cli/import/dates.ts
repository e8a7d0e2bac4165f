import { z } from 'zod';
import { invalid } from '../../domain/refusal.ts';
import { momentInZone } from '../../platform/time-zones.ts';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export interface DateRules {
  readonly dateOrder?: DateOrder;
  /** Of times that have no offset. UTC unless given. */
  readonly timeZone?: string;
  readonly now: Date;
}

/** Programs write the first moment of 1970, in one zone or another, for a date that they do not know. */
const EARLIEST = Date.UTC(1970, 0, 2);
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const CLOCK =
  /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\.?)?(?: ?(z|utc|gmt))?(?: ?([+-]\d\d)(?::?(\d\d))?)?(?: \(.*\))?/;

const twoDigits = (number: number | string): string => String(number).padStart(2, '0');
const monthNamed = (word: string): number =>
  word.length < 3 ? 0 : MONTHS.findIndex((name) => name.startsWith(word)) + 1;

/** The orders in which the three parts of a date could have been written. */
function ordersOf(parts: readonly string[], given?: DateOrder): readonly DateOrder[] {
  const [first = '', second = '', third = ''] = parts;
  if (/^\d{4}$/.test(first)) return ['ymd'];
  if (monthNamed(first)) return ['mdy'];
  if (monthNamed(second)) return [third.length === 2 && given === 'ymd' ? 'ymd' : 'dmy'];
  if (given) return [given];
  return third.length === 4 ? ['dmy', 'mdy'] : DATE_ORDERS;
}

/** Every day that the text could mean, as YYYY-MM-DD. */
function readingsOf(text: string, { dateOrder, now }: DateRules): string[] {
  const parts = (/^(\d{4})(\d\d)(\d\d)$/.exec(text)?.slice(1) ?? text.split(/[ ,./-]+/))
    .filter(Boolean)
    .map((part) => part.replace(/(?<=\d)(st|nd|rd|th)$/, ''));
  if (parts.length !== 3) return [];
  const days = ordersOf(parts, dateOrder).map((order) => {
    const [year = '', month = '', day = ''] = [...'ymd'].map((letter) => parts[order.indexOf(letter)]);
    const century = year.length !== 2 ? '' : Number(year) <= now.getUTCFullYear() % 100 ? '20' : '19';
    return `${century}${year}-${twoDigits(monthNamed(month) || month)}-${twoDigits(day)}`;
  });
  return [...new Set(days)].filter((day) => z.regexes.date.test(day));
}

function parse(text: string, rules: DateRules, refuse: (cause: string) => never): Date {
  if (/^\d{9,10}(\.\d+)?$/.test(text)) return new Date(Math.round(Number(text) * 1000));
  if (/^\d{12,13}$/.test(text)) return new Date(Number(text));
  // Spreadsheets count from 1900 or from 1904, and the number does not say which.
  if (/^\d{5}([.,]\d+)?$/.test(text))
    refuse("is a spreadsheet's number for a day. Format the column as dates, and save it again.");

  const [
    clock = '',
    hour = '0',
    minute = '00',
    second = '00',
    fraction = '',
    half,
    utc,
    offsetHours,
    offsetMinutes = '00',
  ] = CLOCK.exec(text) ?? [];
  const [day, otherDay] = readingsOf(text.replace(clock, '').replace(WEEKDAY, ''), rules);
  const hours = half && Number(hour) <= 12 ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : hour;
  if (otherDay)
    refuse(`could be ${day} or ${otherDay}. Say which comes first with --date-order dmy, mdy or ymd.`);
  const local = `${day}T${twoDigits(hours)}:${minute}:${second}.${fraction.padEnd(3, '0').slice(0, 3)}`;
  const stamp = local + (offsetHours ? `${offsetHours}:${offsetMinutes}` : 'Z');
  if (!day || Number.isNaN(Date.parse(stamp))) {
    const order = rules.dateOrder ? ` in the order ${rules.dateOrder}` : '';
    refuse(`is not a date${order}. Write it as 2024-03-31 or 2024-03-31 14:30:00+02:00.`);
  }
  if (offsetHours || utc || !rules.timeZone) return new Date(stamp);
  return (
    momentInZone(local, rules.timeZone) ??
    refuse(`is a time that clocks in ${rules.timeZone} skipped. Add its offset.`)
  );
}

/** A past moment as a spreadsheet or a database writes it. What could mean two days is refused. */
export function readDate(column: string, cell: string, rules: DateRules): Date {
  function refuse(cause: string): never {
    throw invalid(column, `${JSON.stringify(cell.slice(0, 60))} ${cause}`);
  }
  const time = parse(cell.slice(0, 100).trim().toLowerCase().replace(/\s+/g, ' '), rules, refuse);
  if (time > rules.now)
    refuse(`is in the future${rules.timeZone ? '' : '. If it is a local time, give --time-zone'}.`);
  if (time.getTime() < EARLIEST) refuse('is too early to be true.');
  return time;
}
