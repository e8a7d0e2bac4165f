import { execFile } from 'node:child_process';
import { chownSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { errorMessage, OperatorError } from '../../errors.ts';
import type { Identity } from './identity.ts';

/** Runs PostgreSQL's own programs as a user whom they accept. */
export interface Programs {
  /** Runs in the cluster's home. */
  run(name: string, args: readonly string[]): Promise<void>;
  /** Lets that user into a closed folder that this process made. */
  admitTo(folder: string): void;
  /** Makes a part of the cluster that this process made that user's own. */
  handOver(path: string): void;
}

export function programsIn(
  binaries: string,
  home: string,
  { wrapper = [], user, owner }: Identity,
): Programs {
  return {
    async run(name, args): Promise<void> {
      const [program = '', ...rest] = [...wrapper, join(binaries, name), ...args];
      const env = { PATH: process.env.PATH, LC_ALL: 'C' };
      await promisify(execFile)(program, rest, { ...user, cwd: home, env }).catch((error: unknown) => {
        const advice = user
          ? `It ran as user ${user.uid}, who must be able to reach ${home}. If they cannot, choose another DATA_DIR.`
          : '';
        throw new OperatorError(`PostgreSQL's ${name} failed. ${advice}\n${errorMessage(error)}`);
      });
    },
    admitTo(folder): void {
      if (user) chownSync(folder, user.uid, user.gid);
    },
    handOver(path): void {
      if (owner) chownSync(path, owner.uid, owner.gid);
    },
  };
}
