import { InvalidArgumentError } from 'commander';
import { z } from 'zod';

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?$/i;

/** In milliseconds. `Date` alone would take 30 February, and read a time with no offset in the machine's zone. */
export function timeArgument(text: string): number {
  if (text.trim().toLowerCase() === 'now') return Date.now();
  const [, day, minute = '00:00', second = ':00', hours = '+00', minutes = '00'] =
    TIME.exec(text.trim()) ?? [];
  const time = `${day}T${minute}${second}${hours}:${minutes}`;
  if (z.iso.datetime({ offset: true }).safeParse(time).success) return Date.parse(time);
  throw new InvalidArgumentError(
    'It must be a date or a time, such as 2025-03-01 or 2025-03-01T14:30+01:00, or "now".',
  );
}
