// Shows that the leak test can fail: switches off one condition of the audience rule at a time, in a copy.
// Usage: npx tsx checks/mutations.ts [NAME...]

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { cp, readFile, symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { cleanUp, scratchFolder } from '../test/support/postgres.ts';

const CONDITIONS = {
  'audience.ts': [
    'areFriends',
    'canSeeMember',
    'isCleared',
    'canSeePost',
    'canSeeInThread',
    'isRunning',
    'canSeeStory',
    'canSeeEvent',
    'canSeeSubjectOf',
  ],
  'blogs/audience.ts': ['canSeeBlog'],
  'chat/audience.ts': ['reachesSeat', 'stands'],
  'groups/audience.ts': ['canFindGroup', 'canReadGroup', 'canReadGroupPost'],
  'media/audience.ts': ['canSeeMedia'],
  'mutes/audience.ts': ['isWantedInFeed'],
  'privacy/audience.ts': ['canReach', 'canDiscover'],
  'support/audience.ts': ['canSeeTicket'],
};

const chosen = process.argv.slice(2);
for (const name of chosen)
  assert(Object.values(CONDITIONS).flat().includes(name), `${name} is no condition.`);

const copy = await scratchFolder();
for (const part of ['src', 'test', 'package.json', '.mocharc.json', 'tsconfig.json'])
  await cp(part, join(copy, part), { recursive: true });
for (const part of ['node_modules', 'dist']) await symlink(resolve(part), join(copy, part));

/** Undefined if the written histories pass. */
function firstFault() {
  const report = join(copy, 'report.json');
  const mocha = ['mocha', 'test/guarantees/leak.test.ts', '--bail', '--grep', 'after a history'];
  const reporter = ['--reporter', 'json', '--reporter-option', `output=${report}`];
  rmSync(report, { force: true });
  spawnSync('npx', [...mocha, ...reporter], { cwd: copy, stdio: ['ignore', 'ignore', 'inherit'] });
  const { passes, failures } = JSON.parse(readFileSync(report, 'utf8'));
  const error = failures[0]?.err;
  assert(
    error ? error.stack.startsWith('AssertionError') : passes.length > 0,
    `The run broke: ${error?.stack}`,
  );
  return error?.message.slice(0, 160);
}

const outcomes = [];
assert.equal(firstFault(), undefined, 'The leak test fails with nothing switched off.');
for (const [file, names] of Object.entries(CONDITIONS)) {
  const path = join(copy, 'src/projections', file);
  const whole = await readFile(path, 'utf8');
  for (const name of names.filter((each) => chosen.length === 0 || chosen.includes(each))) {
    const mutated = whole.replace(
      new RegExp(`export function ${name}\\([^]*?\\): Sql \\{`),
      '$& return sql`true`;',
    );
    assert.notEqual(mutated, whole, `${file} has no ${name}.`);
    await writeFile(path, mutated);
    const fault = firstFault();
    outcomes.push(Boolean(fault));
    console.log(`${fault ? 'caught' : 'MISSED'}  ${name}  ${fault ?? ''}`);
  }
  await writeFile(path, whole);
}
await cleanUp();
const caught = outcomes.filter(Boolean).length;
console.log(`${caught} passed, ${outcomes.length - caught} failed`);
process.exitCode = caught > 0 && caught === outcomes.length ? 0 : 1;
