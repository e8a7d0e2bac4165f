// Writes the files for timing `kith import`: tsx bench/import-files.ts FOLDER MEMBERS
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify';
import { inventCaption, seededPick } from '../src/cli/seed/invention.ts';
import { nameOf } from '../src/cli/seed/people.ts';
import { DAY } from '../src/platform/clock.ts';

const ROWS_FOR_EACH_MEMBER = 10;
const SPAN = 1000 * DAY;

const [folder = '.', size = '50000'] = process.argv.slice(2);
const members = Number(size);
const pick = seededPick();
const emailOf = (member: number): string => `user${member % members}@example.com`;

function write(name: string, count: number, rowAt: (index: number) => object): Promise<void> {
  function* rows(): Generator<object> {
    for (let index = 0; index < count; index++) yield rowAt(index);
  }
  return pipeline(rows, stringify({ header: true }), createWriteStream(join(folder, `${name}.csv`)));
}

const many = members * ROWS_FOR_EACH_MEMBER;
await write('members', members, (index) => ({
  email: emailOf(index),
  username: `user${index}`,
  name: nameOf(index),
}));
await write('friendships', many, (index) => ({
  email: emailOf(index),
  friend_email: emailOf(index + (1 + Math.floor(index / members)) ** 2),
}));
await write('posts', many, (index) => ({
  email: emailOf(index * 7919),
  text: inventCaption(pick),
  created_at: new Date(Date.UTC(2025, 0) - (SPAN * index) / many).toISOString(),
  visibility: pick(['Public', 'Public', 'Friends']),
}));
