import { startCli } from '../support/cli.ts';

export const LIMITLESS = {
  NEWCOMER_HOURS: '0',
  RATE_LIMIT_USER: '1000000',
  RATE_LIMIT_ANONYMOUS: '1000000',
  RATE_LIMIT_LOGIN: '1000000',
};

/** `kith serve` as a real process, on a port of its own. */
export async function startServing(env, roles = 'api,projector,worker') {
  const { child, finished, printed } = startCli(['serve', '--roles', roles], { env: { ...env, PORT: '0' } });
  let isKilled = false;
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const [, port] = await printed(/Kith is (?:ready at http:\/\/[\d.]+:(\d+)|running as)/);
  return {
    port,
    url: `http://127.0.0.1:${port}`,
    hasCrashed: () => !isKilled && (child.exitCode ?? child.signalCode) !== null,
    /** Gives what it wrote to standard error, and the lines of its log that are errors. */
    async kill() {
      isKilled = true;
      process.off('exit', kill);
      kill();
      const { stdout, stderr } = await finished;
      return [stderr, ...stdout.split('\n').filter((line) => /^{"level":[56]0/.test(line))].filter(Boolean);
    },
  };
}
