// npm runs this before packing, when installing Kith from git, and after installing a checkout's packages.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// "npm ci --omit=dev" leaves no compiler, and must not fail for that. Packing without one must.
const isInstalling = ['ci', 'install'].includes(process.env.npm_command);
// "npx kith" in a checkout links it into npm's cache, which runs this too.
const isBuiltAlready = process.env.npm_command === 'exec' && existsSync('dist/cli/main.js');
if (!isBuiltAlready && (!isInstalling || existsSync('node_modules/typescript'))) {
  for (const script of ['build:client', 'build']) {
    if (spawnSync('npm', ['run', '-s', script], { stdio: ['ignore', 2, 2] }).status !== 0) process.exit(1);
  }
}
