// Installs the last commit outside the checkout, from a packed file and from a git URL, and uses each as a
// new user would. It needs the npm registry, and takes a few minutes.
// Usage: npx tsx checks/package.ts
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { programOn } from '../test/client/manual.ts';
import { check, printTally } from './support/tally.ts';

const CHECKOUT = fileURLToPath(new URL('..', import.meta.url));
const INSTALL = ['--no-audit', '--no-fund', '--prefer-offline'];
const START_TIMEOUT_MS = 180_000;
const PAGES = [
  '/',
  '/app/main.js',
  '/app/push-worker.js',
  '/swagger',
  '/swagger/swagger-ui-bundle.js',
  '/swagger/v1/swagger.json',
  '/admin',
  '/admin/main.js',
];

// "npx tsx" leaves these behind, and they would point the npm that is run here at the checkout.
const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local)/.test(name));
const env = { ...Object.fromEntries(inherited), PORT: '0', DATA_DIR: './data', DATABASE_URL: '' };

async function run(cwd: string, [program = '', ...args]: string[], more = {}): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env: { ...env, ...more } }).catch(
    (error) => assert.fail(`${error.message}\n${error.stdout}`),
  );
  return stdout.trim();
}

async function whileServing(project: string, work: (url: string) => Promise<void>): Promise<void> {
  // In a group of its own, to be stopped as Ctrl-C would: npx does not pass every signal on.
  const child = spawn('npx', ['--no', 'kith', 'serve'], {
    cwd: project,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  try {
    const url = await new Promise<string>((resolve, reject) => {
      createInterface(child.stdout).on('line', (line) => {
        const address = /ready at (http:\/\/[\d.]+:\d+)/.exec(line)?.[1];
        if (address) resolve(address);
      });
      closed.then(() => reject(new Error('It ended before it was ready.')), reject);
      setTimeout(() => reject(new Error('It did not get ready.')), START_TIMEOUT_MS).unref();
    });
    await work(url);
  } finally {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGINT');
    await closed;
  }
}

async function use(project: string, url: string): Promise<void> {
  for (const page of PAGES) assert.equal((await fetch(url + page)).status, 200, page);
  const manual = await readFile(join(project, 'node_modules/kith/docs/clients/first-session.md'), 'utf8');
  const { program, promised } = programOn(manual);
  await writeFile(join(project, 'session.mjs'), program);
  assert.equal(await run(project, ['node', 'session.mjs'], { KITH_URL: url }), promised.join('\n'));
  assert.match(await run(project, ['npx', '--no', 'kith', 'doctor']), /^ok +database/m);
}

async function checkInstalled(name: string, project: string, source: string): Promise<void> {
  await check(`${name}: it installs`, async () => {
    await mkdir(project);
    await writeFile(join(project, 'package.json'), '{ "private": true, "type": "module" }');
    await run(project, ['npm', 'install', ...INSTALL, source, '@microsoft/signalr']);
  });
  await check(
    `${name}: it serves the explorer, the console and the first session, and the doctor agrees`,
    () => whileServing(project, (url) => use(project, url)),
  );
}

const scratch = await mkdtemp(join(tmpdir(), 'kith-package-'));
const [clone, fromFile, fromGit] = [join(scratch, 'clone'), join(scratch, 'file'), join(scratch, 'git')];
try {
  // Under root, PostgreSQL may run as another user, who must be able to reach its folder.
  await chmod(scratch, 0o711);
  await run(scratch, ['git', 'clone', '--quiet', CHECKOUT, clone]);
  let packed = '';
  await check('a fresh clone installs, packs and stays clean', async () => {
    await run(clone, ['npm', 'ci', ...INSTALL]);
    packed = join(clone, await run(clone, ['npm', 'pack', '--silent']));
    assert.equal(await run(clone, ['git', 'status', '--porcelain']), '');
  });
  await checkInstalled('packed', fromFile, packed);
  await check("the client's types take what is right, and refuse what is wrong", async () => {
    await copyFile(join(clone, 'test/client/consumer.ts'), join(fromFile, 'consumer.ts'));
    const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2022'];
    await run(fromFile, [join(clone, 'node_modules/.bin/tsc'), ...flags, 'consumer.ts']);
  });
  await checkInstalled('from git', fromGit, `git+${pathToFileURL(clone)}`);
} finally {
  await rm(scratch, { recursive: true, force: true });
}
printTally();
