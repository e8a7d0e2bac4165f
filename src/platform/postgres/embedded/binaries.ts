import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { OperatorError } from '../../errors.ts';

const OLDEST_MAJOR = 15;
const INSTALL_ADVICE =
  'Install it ("apt-get install postgresql", "dnf install postgresql-server postgresql-contrib" or ' +
  '"brew install postgresql@17"), name its bin folder in POSTGRES_BIN, or set DATABASE_URL to a server of your own.';

/** Where Debian, the Red Hat family and Homebrew keep one folder per major version, off the PATH. */
const VERSIONED_HOMES = ['/usr/lib/postgresql', '/usr', '/opt/homebrew/opt', '/usr/local/opt'];

function usualFolders(): string[] {
  const versioned = VERSIONED_HOMES.filter(existsSync).flatMap((home) =>
    readdirSync(home).map((name) => join(home, name, 'bin')),
  );
  return [...(process.env.PATH ?? '').split(delimiter), ...versioned];
}

function majorVersion(folder: string): number {
  const banner = execFileSync(join(folder, 'postgres'), ['--version'], { encoding: 'utf8' });
  return Number(/\d+/.exec(banner)?.[0]);
}

const quoted = (path: string): string => `'${path.replaceAll("'", `'\\''`)}'`;

function stepsToMove(version: number, dataDir: string, newer = '/path/to/new/bin'): string {
  const [data, old, archive] = [dataDir, `${dataDir}.old`, `${dataDir}.tar`].map(quoted);
  return `Nothing was changed.
Install PostgreSQL ${version} beside it ("apt-get install postgresql-${version}" from apt.postgresql.org, or "brew install postgresql@${version}"), and Kith starts as before.
To move to another version after that, stop Kith and run these with its settings, naming the bin folder of ${version} in the first:
  POSTGRES_BIN=/usr/lib/postgresql/${version}/bin kith backup ${archive}
  mv ${data} ${old}
  mkdir ${data} && cp -Rp ${old}/secrets ${data}/
  POSTGRES_BIN=${quoted(newer)} kith restore ${archive}
With media in S3, give the restore an empty bucket. Start Kith, and once all is well delete ${old} and ${archive}.`;
}

/** The folder of PostgreSQL's programs: of the version that wrote the data if there is any, else the newest. */
export function findBinaries(
  chosenFolder: string | undefined,
  dataVersion: number | undefined,
  dataDir: string,
): string {
  const installed = (chosenFolder ? [chosenFolder] : usualFolders())
    .filter((folder) => ['postgres', 'initdb', 'pg_ctl'].every((name) => existsSync(join(folder, name))))
    .map((folder) => ({ folder: resolve(folder), major: majorVersion(folder) }))
    .sort((a, b) => b.major - a.major);
  const fitting = installed.find(({ major }) =>
    dataVersion ? major === dataVersion : major >= OLDEST_MAJOR,
  );
  if (fitting) return fitting.folder;

  const needed = dataVersion
    ? `The embedded database was made by PostgreSQL ${dataVersion} and needs that version`
    : `Kith needs PostgreSQL ${OLDEST_MAJOR} or later`;
  const found = installed.length > 0 ? `version ${installed[0]?.major}` : 'none';
  const where = chosenFolder ? ` in ${chosenFolder}` : '';
  const advice = dataVersion ? stepsToMove(dataVersion, dataDir, installed[0]?.folder) : INSTALL_ADVICE;
  throw new OperatorError(`${needed}, but found ${found}${where}. ${advice}`);
}
