import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { eventually } from './eventually.ts';

const MAIN = fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url));

/** Starts Node on our sources. Of the settings, it sees only those given. */
export function startNode(args, { env = {}, cwd = env.DATA_DIR } = {}) {
  const { PATH, POSTGRES_BIN } = process.env;
  const child = spawn(process.execPath, ['--import', import.meta.resolve('tsx/esm'), ...args], {
    env: { PATH, POSTGRES_BIN, ...env },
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

  return { child, finished, printed };
}

export const startCli = (args, options) => startNode([MAIN, ...args], options);

/** Runs `kith` to its end, and gives `{code, stdout, stderr}`. */
export const runCli = (args, options) => startCli(args, options).finished;
