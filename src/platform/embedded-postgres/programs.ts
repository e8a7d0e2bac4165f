import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { chownSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { errorMessage, OperatorError } from '../errors.ts';

/** Runs PostgreSQL's own programs as a user whom they accept: they refuse root. */
export interface Programs {
  /** Runs in the cluster's home. */
  run(name: string, args: readonly string[]): Promise<void>;
  /** Lets that user use a file or folder that this process made. */
  handOver(path: string): void;
}

interface Identity {
  readonly wrapper: readonly string[];
  readonly user?: { readonly uid: number; readonly gid: number };
}

// Inside the namespace root looks like an ordinary user, yet still reaches folders that only root may enter.
const IN_USER_NAMESPACE = ['--user', '--map-user=1000'];

function postgresAccount(): Identity['user'] {
  const id = (kind: string): number => Number(execFileSync('id', [kind, 'postgres'], { stdio: 'pipe' }));
  try {
    return { uid: id('-u'), gid: id('-g') };
  } catch {
    throw new OperatorError(
      'PostgreSQL does not run as root. Start Kith as another user, or set DATABASE_URL.',
    );
  }
}

function identityFor(home: string): Identity {
  if (process.getuid?.() !== 0) return { wrapper: [] };
  const { uid, gid } = statSync(home);
  if (uid !== 0) return { wrapper: [], user: { uid, gid } };
  const hasNamespaces = spawnSync('unshare', [...IN_USER_NAMESPACE, 'true']).status === 0;
  return hasNamespaces
    ? { wrapper: ['unshare', ...IN_USER_NAMESPACE] }
    : { wrapper: [], user: postgresAccount() };
}

export function programsIn(binaries: string, home: string): Programs {
  const { wrapper, user } = identityFor(home);
  return {
    async run(name, args): Promise<void> {
      const [program = '', ...rest] = [...wrapper, join(binaries, name), ...args];
      const env = { PATH: process.env.PATH, LC_ALL: 'C' };
      await promisify(execFile)(program, rest, { ...user, cwd: home, env }).catch((error: unknown) => {
        const advice = user ? `It ran as user ${user.uid}, who must be able to reach ${home}.` : '';
        throw new OperatorError(`PostgreSQL's ${name} failed. ${advice}\n${errorMessage(error)}`);
      });
    },
    handOver(path): void {
      if (user) chownSync(path, user.uid, user.gid);
    },
  };
}
