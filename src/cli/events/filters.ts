import { type Command, InvalidArgumentError } from 'commander';
import { eventSchemas } from '../../domain/events.ts';
import { type Position, START, type StoredRecord } from '../../eventstore/store.ts';
import { timeArgument } from '../time-argument.ts';

export interface Filters {
  readonly stream?: readonly string[];
  readonly type?: readonly string[];
  readonly since?: number;
  readonly until?: number;
  readonly after?: Position;
  readonly personal?: boolean;
}

const TYPES = Object.keys(eventSchemas).sort();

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

function positionArgument(text: string): Position {
  // What a script finds as the last position of an empty file.
  if (text.trim() === '') return START;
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
