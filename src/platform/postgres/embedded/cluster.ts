import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { chmod, lstat, mkdir, mkdtemp, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorMessage, OperatorError } from '../../errors.ts';
import { findBinaries } from './binaries.ts';
import { identityFor } from './identity.ts';
import { type Programs, programsIn } from './programs.ts';

// The path of a socket, with the file's name, must fit in about a hundred bytes.
const FIT_FOR_A_SOCKET = /^[\w./-]{1,85}$/;

// pg_ctl puts these in a shell command without escaping them, so it is given no more than their names.
const DATA = 'cluster';
const LOG = 'server.log';

async function makeHome(dataDir: string): Promise<string> {
  // Others may pass through to a folder of their own, as the postgres user must when Kith runs as root.
  await mkdir(dataDir, { recursive: true, mode: 0o711 });
  const home = join(dataDir, 'postgres');
  await mkdir(home, { recursive: true, mode: 0o700 });
  // Processes that reach the folder by different links must still agree on the socket.
  return realpath(home);
}

/** The files and the server process of a private PostgreSQL. It listens only on a socket in a closed folder. */
export class Cluster {
  readonly url: string;
  readonly #home: string;
  readonly #data: string;
  readonly #socketFolder: string;
  readonly #programs: Programs;

  private constructor(home: string, chosenBinaries: string | undefined) {
    this.#home = home;
    this.#data = join(home, DATA);
    const digest = createHash('sha256').update(home).digest('hex').slice(0, 16);
    this.#socketFolder = FIT_FOR_A_SOCKET.test(home) ? home : `/tmp/kith-${digest}`;
    this.url = `postgresql://kith@localhost:5432/postgres?host=${this.#socketFolder}`;
    const binaries = findBinaries(chosenBinaries, this.#dataVersion(), dirname(home));
    this.#programs = programsIn(binaries, home, identityFor(home, this.#data));
  }

  static async in(dataDir: string, chosenBinaries: string | undefined): Promise<Cluster> {
    const home = await makeHome(dataDir).catch((error: unknown) => {
      throw new OperatorError(`Could not use the data folder; check DATA_DIR. ${errorMessage(error)}`);
    });
    return new Cluster(home, chosenBinaries);
  }

  async start(): Promise<void> {
    await this.#closeFolders();
    if (this.#dataVersion() === undefined) await this.#create();
    await this.#configure();
    await this.#control('start', '--log', LOG).catch((error: unknown) => {
      const log = join(this.#home, LOG);
      throw new OperatorError(`${errorMessage(error)}\nThe server's own account is in ${log}.`);
    });
  }

  async stop(): Promise<void> {
    await this.#control('stop', '--mode', 'fast');
  }

  #control(...args: string[]): Promise<void> {
    return this.#programs.run('pg_ctl', [...args, '--pgdata', DATA, '--wait', '--timeout', '600']);
  }

  #dataVersion(): number | undefined {
    const file = join(this.#data, 'PG_VERSION');
    return existsSync(file) ? Number(readFileSync(file, 'utf8')) : undefined;
  }

  async #closeFolders(): Promise<void> {
    this.#programs.admitTo(this.#home);
    if (await mkdir(this.#socketFolder, { recursive: true, mode: 0o700 })) {
      this.#programs.admitTo(this.#socketFolder);
    }
    if ((await lstat(this.#socketFolder)).uid !== (await stat(this.#home)).uid) {
      throw new OperatorError(`${this.#socketFolder} belongs to another user. Remove it and start again.`);
    }
    await Promise.all([chmod(this.#home, 0o700), chmod(this.#socketFolder, 0o700)]);
  }

  /** Made under another name first, so that an interrupted start leaves nothing half made in its place. */
  async #create(): Promise<void> {
    const draft = await mkdtemp(join(this.#home, 'draft-'));
    this.#programs.handOver(draft);
    try {
      const options = [
        '--username=kith',
        '--auth-local=trust',
        '--auth-host=reject',
        '--encoding=UTF8',
        '--no-instructions',
      ];
      const locale = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
      await this.#programs.run('initdb', [
        '--pgdata',
        draft,
        '--lc-collate=C',
        `--lc-ctype=${locale}`,
        ...options,
      ]);
      await rename(draft, this.#data);
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }

  /** Replaced in one step: a server that another process is starting must never read half of it. */
  async #configure(): Promise<void> {
    const draft = join(this.#home, `draft-${randomUUID()}.conf`);
    await writeFile(draft, this.#configuration());
    this.#programs.handOver(draft);
    await rename(draft, join(this.#data, 'postgresql.conf'));
  }

  #configuration(): string {
    return `# Kith writes this file at each start. Use ALTER SYSTEM for settings of your own.
listen_addresses = ''
unix_socket_directories = '${this.#socketFolder}'
unix_socket_permissions = 0700
max_connections = 200
shared_buffers = 256MB
work_mem = 16MB
max_wal_size = 2GB
random_page_cost = 1.1
log_checkpoints = off
# Failed statements and their details can hold what members wrote.
log_error_verbosity = terse
log_min_error_statement = panic
`;
  }
}
