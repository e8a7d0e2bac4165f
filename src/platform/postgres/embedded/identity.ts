import { execFileSync, spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { OperatorError } from '../../errors.ts';

export interface Account {
  readonly uid: number;
  readonly gid: number;
}

/** How PostgreSQL's programs are started. They refuse root; for anyone else all of this is absent. */
export interface Identity {
  /** A command to put in front of each. */
  readonly wrapper?: readonly string[];
  /** The user whom they are started as, who must be let into their folders. */
  readonly user?: Account;
  /** The user whom the cluster's files must belong to. */
  readonly owner?: Account;
}

// Inside the namespace root looks like an ordinary user, yet still reaches folders that only root may enter.
// initdb insists on a user that exists, and "nobody" always does.
const IN_USER_NAMESPACE = ['unshare', '--user', '--map-user=nobody'];

/** Of root's rights, this keeps only the one to files. The folders around the data can then stay closed to that user. */
const withRootsFileAccess = ({ uid, gid }: Account): string[] => [
  'setpriv',
  `--reuid=${uid}`,
  `--regid=${gid}`,
  '--clear-groups',
  '--inh-caps=+dac_override',
  '--ambient-caps=+dac_override',
];

function succeeds([program = '', ...args]: readonly string[], user?: Account): boolean {
  return spawnSync(program, args, { ...user }).status === 0;
}

function ownerOtherThanRoot(path: string): Account | undefined {
  const { uid = 0, gid = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return uid === 0 ? undefined : { uid, gid };
}

function postgresAccount(): Account {
  const id = (kind: string): number => Number(execFileSync('id', [kind, 'postgres'], { stdio: 'pipe' }));
  try {
    return { uid: id('-u'), gid: id('-g') };
  } catch {
    throw new OperatorError(
      'PostgreSQL does not run as root. Start Kith as another user, or set DATABASE_URL.',
    );
  }
}

/** Containers and chroots allow no user namespaces, hence the other ways. */
export function identityFor(home: string, data: string): Identity {
  if (process.getuid?.() !== 0) return {};
  const homeOwner = ownerOtherThanRoot(home);
  if (homeOwner) return { user: homeOwner, owner: homeOwner };

  const dataOwner = ownerOtherThanRoot(data);
  if (!dataOwner && succeeds([...IN_USER_NAMESPACE, 'true'])) return { wrapper: IN_USER_NAMESPACE };

  const owner = dataOwner ?? postgresAccount();
  const wrapper = withRootsFileAccess(owner);
  const isShutOut = !succeeds(['test', '-x', dirname(home)], owner);
  return isShutOut && succeeds([...wrapper, 'true']) ? { wrapper, owner } : { user: owner, owner };
}
