import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Starts the command line with only these settings. `output` grows as it prints; `ended` adds the exit code. */
export function startCli(env, ...args) {
  const child = spawn(process.execPath, ['--import', 'tsx/esm', 'src/cli/main.ts', ...args], {
    env: { PATH: process.env.PATH, POSTGRES_BIN: process.env.POSTGRES_BIN, TZ: 'Asia/Tokyo', ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  return { child, output, ended: once(child, 'close').then(([code]) => ({ ...output, code })) };
}

export const runCli = (env, ...args) => startCli(env, ...args).ended;
