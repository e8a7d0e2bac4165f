import * as cli from '../support/cli.ts';

/** The command line in the project's folder, and in a time zone other than UTC. */
export function startCli(env, ...args) {
  const { finished, ...started } = cli.startCli(args, {
    env: { TZ: 'Asia/Tokyo', ...env },
    cwd: process.cwd(),
  });
  return { ...started, ended: finished };
}

export const runCli = (env, ...args) => startCli(env, ...args).ended;
