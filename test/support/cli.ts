import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { eventually } from './eventually.ts';

// The built command, as users run it. `npm test` builds first; before running mocha alone, run `npm run build`.
const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Of the settings, the process sees only those given. `output` grows as it prints. */
function start(args, { env = {}, cwd = env.DATA_DIR } = {}) {
  const { PATH, POSTGRES_BIN } = process.env;
  const child = spawn(process.execPath, args, {
    // Not UTC, so that a command that leans on the machine's zone shows.
    env: { PATH, POSTGRES_BIN, TZ: 'Asia/Tokyo', ...env },
    cwd,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const finished = once(child, 'close').then(([code]) => ({ code, ...output }));

  /** Waits for standard output to match, and gives the match. */
  const printed = (pattern) =>
    eventually(() => {
      expect(output.stdout, output.stderr).to.match(pattern);
      return pattern.exec(output.stdout);
    }, 50_000);

  return { child, output, finished, printed };
}

/** Starts Node on our sources. */
export const startNode = (args, options) =>
  start(['--import', import.meta.resolve('tsx/esm'), ...args], options);

export const startCli = (args, options) => start([MAIN, ...args], options);

/** Runs `kith` to its end, and gives `{code, stdout, stderr}`. */
export const runCli = (args, options) => startCli(args, options).finished;
