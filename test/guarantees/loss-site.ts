import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import pg from 'pg';
import { startKith } from '../../src/app.ts';
import { Cluster } from '../../src/platform/postgres/embedded/cluster.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { startCli } from '../support/cli.ts';
import { Client } from '../support/client.ts';
import { startDouble } from '../support/eventstoredb/index.ts';
import { eventually } from '../support/eventually.ts';
import { runSql, scratchFolder, silentLogger } from '../support/postgres.ts';
import { startProxy } from '../support/proxy.ts';
import { startRedis } from '../support/redis.ts';
import { TestService } from '../support/service.ts';
import { LIMITLESS, startServing } from './nodes-process.ts';

const RECOVERY_MS = 60_000;

/** Real processes behind a proxy, on a PostgreSQL that nothing else uses and that syncs to disk. */
export class Site {
  nodes = [];
  errors = [];
  anonymous = new Client(() => this.proxy.url);

  async start({ nodes, redis, eventStoreDb }) {
    const DATA_DIR = await scratchFolder();
    this.postgres = await Cluster.in(DATA_DIR, process.env.POSTGRES_BIN);
    await this.postgres.start();
    if (redis) this.redis = await startRedis();
    if (eventStoreDb) this.eventStoreDb = await startDouble();
    this.env = {
      ...LIMITLESS,
      ...this.redis?.env,
      DATA_DIR,
      DATABASE_URL: this.postgres.url,
      EVENTSTORE_URL: this.eventStoreDb?.url,
      ACCESS_TOKEN_TTL_SECONDS: '604800',
    };
    this.nodes = await Promise.all(Array.from({ length: nodes }, () => startServing(this.env)));
    this.proxy = await startProxy(() => this.nodes.map(({ port }) => port));
  }

  async killNodes(...indexes) {
    for (const errors of await Promise.all(indexes.map((index) => this.nodes[index].kill()))) {
      this.errors.push(...errors);
    }
  }

  async killAndRestart(index) {
    await this.killNodes(index);
    this.nodes[index] = await startServing(this.env);
  }

  async #postmaster() {
    const pidFile = join(this.env.DATA_DIR, 'postgres/cluster/postmaster.pid');
    return Number.parseInt(await readFile(pidFile, 'utf8'), 10);
  }

  /** Stops every process of the server for as long as `work` takes. Its connections stay open. */
  async withPostgresFrozen(work) {
    const client = new pg.Client(this.postgres.url);
    await client.connect();
    const pids = [await this.#postmaster()];
    process.kill(pids[0], 'SIGSTOP');
    const { rows } = await client.query('select pid from pg_stat_activity where pid <> pg_backend_pid()');
    pids.push(...rows.map(({ pid }) => pid));
    for (const pid of pids) process.kill(pid, 'SIGSTOP');
    try {
      await work();
    } finally {
      for (const pid of pids) process.kill(pid, 'SIGCONT');
      await client.end();
    }
  }

  /** Resolves when no connection is left, so that the outage has really begun. */
  async crashPostgres() {
    const pid = await this.#postmaster();
    process.kill(pid, 'SIGKILL');
    await eventually(async () => {
      for (const status of await this.health()) expect(status).to.equal(503);
    });
  }

  /** It refuses to start while a process of the crashed server lingers. */
  restartPostgres() {
    return eventually(() => this.postgres.start(), RECOVERY_MS);
  }

  /** Starts a rebuild, and resolves to its process once that holds the lock of rebuilds. */
  async beginRebuild() {
    const rebuild = startCli(['projections', 'rebuild', '--all'], { env: this.env });
    const holders = `select from pg_locks
      where locktype = 'advisory' and mode = 'ExclusiveLock' and objid = hashtext('replacing read models')::oid`;
    await eventually(async () => {
      if (rebuild.child.exitCode === null) expect(await runSql(this.postgres.url, holders)).to.have.length(1);
    }, RECOVERY_MS);
    return rebuild;
  }

  health() {
    return Promise.all(
      this.nodes.map(async ({ url }) => (await new Client(() => url).get('/api/health')).status),
    );
  }

  untilHealthy() {
    return eventually(async () => {
      for (const { url } of this.nodes) {
        const { body } = await new Client(() => url).get('/api/health');
        expect(body.data?.status, JSON.stringify(body)).to.equal('Healthy');
      }
    }, RECOVERY_MS);
  }

  /** Runs `work` with the services of a process that plays no role, once all followers have caught up. */
  async whenSettled(work) {
    const kith = await startKith({ settings: readSettings(this.env), logger: silentLogger, roles: [] });
    try {
      await Object.assign(new TestService(), { kith, env: this.env }).settled();
      return await work(kith.services);
    } finally {
      await kith.stop();
    }
  }

  async stop() {
    await this.killNodes(...this.nodes.keys());
    await Promise.all([this.proxy, this.redis, this.eventStoreDb, this.postgres].map((part) => part?.stop()));
  }
}
