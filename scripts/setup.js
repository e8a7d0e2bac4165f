// Installs what a fresh machine lacks. It runs before anything is installed, so it imports only from Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const forTests = process.argv.includes('--tests');
const settings = { ...process.env };

const onPath = (program) =>
  process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));

function hasPostgres() {
  const versioned = ['/usr/lib/postgresql', '/usr', '/opt/homebrew/opt', '/usr/local/opt']
    .filter(existsSync)
    .flatMap((home) => readdirSync(home).map((name) => join(home, name, 'bin/initdb')));
  return Boolean(settings.POSTGRES_BIN) || onPath('initdb') || versioned.some(existsSync);
}

const PROGRAMS = [
  {
    name: 'PostgreSQL',
    isMissing: () => (forTests || !settings.DATABASE_URL) && !hasPostgres(),
    packages: {
      'apt-get': ['postgresql'],
      dnf: ['postgresql-server', 'postgresql-contrib'],
      brew: ['postgresql@17'],
    },
    isEssential: true,
  },
  {
    name: 'ffmpeg',
    isMissing: () => !settings.FFMPEG_PATH && !onPath('ffmpeg'),
    packages: { 'apt-get': ['ffmpeg'], dnf: ['ffmpeg'], brew: ['ffmpeg'] },
    isEssential: forTests,
  },
  {
    name: 'Redis',
    isMissing: () => forTests && !onPath('redis-server'),
    packages: { 'apt-get': ['redis-server'], dnf: ['redis'], brew: ['redis'] },
    isEssential: true,
  },
  {
    name: 'Chromium',
    isMissing: () => forTests && !settings.CHROMIUM_BIN && !onPath('chromium') && !onPath('chromium-browser'),
    packages: { 'apt-get': ['chromium'], dnf: ['chromium'], brew: ['chromium'] },
    isEssential: true,
  },
  {
    name: 'OpenSSL',
    isMissing: () => forTests && !onPath('openssl'),
    packages: { 'apt-get': ['openssl'], dnf: ['openssl'], brew: ['openssl'] },
    isEssential: true,
  },
];

function run([program, ...args]) {
  console.error(`  ${[program, ...args].join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(program, args, { stdio: ['inherit', 2, 2], env }).status === 0;
}

const INSTALLERS = {
  'apt-get': (packages) => [
    ['apt-get', 'update', '-qq'],
    ['apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...packages],
  ],
  dnf: (packages) => [['dnf', 'install', '-y', ...packages]],
  brew: (packages) => [['brew', 'install', ...packages]],
};
const manager = Object.keys(INSTALLERS).find(onPath);
const needsRoot = manager !== 'brew' && process.getuid() !== 0;

const commandsFor = (programs) => INSTALLERS[manager](programs.flatMap(({ packages }) => packages[manager]));

function install(program) {
  if (!manager || (needsRoot && !onPath('sudo'))) return false;
  console.error(`${program.name} is missing. Installing it with ${manager}:`);
  // Only the last command decides: one stale source fails an update, but seldom the installation.
  return commandsFor([program])
    .map((command) => run(needsRoot ? ['sudo', ...command] : command))
    .at(-1);
}

function advise(programs) {
  const names = new Intl.ListFormat('en').format(programs.map(({ name }) => name));
  if (!manager) return console.error(`Please install ${names}.`);
  console.error(`Could not install ${names}. ${needsRoot ? 'Have an administrator run, as root' : 'Run'}:`);
  for (const command of commandsFor(programs)) console.error(`  ${command.join(' ')}`);
}

function packagesAreCurrent() {
  const installed = 'node_modules/.package-lock.json';
  return existsSync(installed) && statSync(installed).mtimeMs >= statSync('package-lock.json').mtimeMs;
}

/** With Kith's own reader, which needs the packages. */
async function readEnvFile() {
  const { tsImport } = await import('tsx/esm/api');
  const reader = await tsImport('../src/platform/env-file.ts', import.meta.url);
  try {
    return reader.readEnvFile('.env');
  } catch (error) {
    console.error(`kith: ${error.message}`);
    process.exit(1);
  }
}

if (!packagesAreCurrent()) {
  console.error('Installing npm packages:');
  if (!run(['npm', 'ci', '--include=dev', '--ignore-scripts'])) process.exit(1);
}
if (existsSync('.env')) Object.assign(settings, await readEnvFile(), process.env);

const lacking = PROGRAMS.filter((program) => program.isMissing() && !install(program));
if (lacking.length > 0) {
  advise(lacking);
  if (lacking.some(({ isEssential }) => isEssential)) {
    console.error('Then try again.');
    process.exit(1);
  }
  console.error('Until then, videos are refused. Everything else works.');
}
