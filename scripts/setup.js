// Installs what a fresh machine lacks. It runs before anything is installed, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const forTests = process.argv.includes('--tests');
if (existsSync('.env')) process.loadEnvFile();

const onPath = (program) =>
  process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));

function hasPostgres() {
  const versioned = ['/usr/lib/postgresql', '/usr', '/opt/homebrew/opt', '/usr/local/opt']
    .filter(existsSync)
    .flatMap((home) => readdirSync(home).map((name) => join(home, name, 'bin/initdb')));
  return Boolean(process.env.POSTGRES_BIN) || onPath('initdb') || versioned.some(existsSync);
}

const PROGRAMS = [
  {
    name: 'PostgreSQL',
    isMissing: () => (forTests || !process.env.DATABASE_URL) && !hasPostgres(),
    packages: {
      'apt-get': ['postgresql'],
      dnf: ['postgresql-server', 'postgresql-contrib'],
      brew: ['postgresql@17'],
    },
    isEssential: true,
  },
  {
    name: 'ffmpeg',
    isMissing: () => !process.env.FFMPEG_PATH && !onPath('ffmpeg'),
    packages: { 'apt-get': ['ffmpeg'], dnf: ['ffmpeg'], brew: ['ffmpeg'] },
    // The service runs without it, and refuses only videos.
    isEssential: forTests,
  },
  {
    name: 'Redis',
    isMissing: () => forTests && !onPath('redis-server'),
    packages: { 'apt-get': ['redis-server'], dnf: ['redis'], brew: ['redis'] },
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

function install({ name, packages }) {
  const manager = Object.keys(packages).find(onPath);
  if (!manager) return false;
  console.error(`${name} is missing. Installing it with ${manager}:`);
  if (manager === 'brew') return run(['brew', 'install', ...packages.brew]);
  const asRoot = process.getuid() === 0 ? [] : ['sudo'];
  if (manager === 'dnf') return run([...asRoot, 'dnf', 'install', '-y', ...packages.dnf]);
  run([...asRoot, 'apt-get', 'update', '-qq']);
  return run([
    ...asRoot,
    'apt-get',
    'install',
    '-y',
    '-qq',
    '--no-install-recommends',
    ...packages['apt-get'],
  ]);
}

function packagesAreCurrent() {
  const installed = 'node_modules/.package-lock.json';
  return existsSync(installed) && statSync(installed).mtimeMs >= statSync('package-lock.json').mtimeMs;
}

if (!packagesAreCurrent()) {
  console.error('Installing npm packages:');
  if (!run(['npm', 'ci', '--include=dev', '--ignore-scripts'])) process.exit(1);
}

for (const program of PROGRAMS.filter(({ isMissing }) => isMissing())) {
  if (install(program)) continue;
  console.error(`${program.name} could not be installed. Please install it yourself.`);
  if (program.isEssential) process.exit(1);
}
