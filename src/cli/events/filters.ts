import { type Command, InvalidArgumentError } from 'commander';
import { z } from 'zod';
import { eventSchemas } from '../../domain/events.ts';
import type { Position, StoredRecord } from '../../eventstore/store.ts';

export interface Filters {
  readonly stream?: readonly string[];
  readonly type?: readonly string[];
  readonly since?: number;
  readonly until?: number;
  readonly after?: Position;
  readonly personal?: boolean;
}

const TYPES = Object.keys(eventSchemas).sort();
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?$/i;

function listOf(read: (item: string) => string): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => {
    const items = text.split(/[\s,]+/).filter(Boolean);
    if (items.length === 0) throw new InvalidArgumentError('It must not be empty.');
    return [...earlier, ...items.map(read)];
  };
}

function typeArgument(text: string): string {
  const type = TYPES.find((each) => each.toLowerCase() === text.toLowerCase());
  if (type) return type;
  const alike = TYPES.filter((each) => each.toLowerCase().startsWith(text.slice(0, 4).toLowerCase()));
  const hint =
    alike.length > 0 ? `Did you mean one of ${alike.join(', ')}?` : `There are: ${TYPES.join(', ')}.`;
  throw new InvalidArgumentError(`There is no event type ${text}. ${hint}`);
}

/** `Date` alone would take 30 February, and read a time with no offset in the machine's zone. */
function timeArgument(text: string): number {
  const [, day, minute = '00:00', second = ':00', hours = '+00', minutes = '00'] =
    TIME.exec(text.trim()) ?? [];
  const time = `${day}T${minute}${second}${hours}:${minutes}`;
  if (z.iso.datetime({ offset: true }).safeParse(time).success) return Date.parse(time);
  throw new InvalidArgumentError(
    'It must be a date or a time, such as 2025-03-01 or 2025-03-01T14:30+01:00.',
  );
}

function positionArgument(text: string): Position {
  const digits = /^"?(\d+)"?$/.exec(text.trim())?.[1];
  if (!digits) throw new InvalidArgumentError('It must be the "position" of an exported event: digits only.');
  return BigInt(digits);
}

export function withFilterOptions(command: Command): Command {
  return command
    .option('--stream <names>', 'only these streams; "post-*" means all that start so', listOf(String))
    .option('--type <types>', 'only these types of event, with commas between them', listOf(typeArgument))
    .option('--since <time>', 'from this time on; in UTC unless it has an offset', timeArgument)
    .option('--until <time>', 'before this time', timeArgument)
    .option('--after <position>', 'resume after the event with this position', positionArgument)
    .option('--personal', 'include personal fields that have not been erased');
}

const isNamedBy = (stream: string, name: string): boolean =>
  name.endsWith('*') ? stream.startsWith(name.slice(0, -1)) : stream === name;

export function passes(record: StoredRecord, { stream, type, since, until }: Filters): boolean {
  if (type && !type.includes(record.type)) return false;
  if (stream && !stream.some((name) => isNamedBy(record.stream, name))) return false;
  if (since === undefined && until === undefined) return true;
  const time = Date.parse(String(record.metadata.time));
  return time >= (since ?? -Infinity) && time < (until ?? Infinity);
}
