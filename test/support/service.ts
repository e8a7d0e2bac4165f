import { randomBytes } from 'node:crypto';
import { expect } from 'chai';
import { ROLES, startKith } from '../../src/app.ts';
import { grantRole } from '../../src/commands/accounts/roles.ts';
import { newCommand } from '../../src/commands/engine/command.ts';
import { reactedUpTo } from '../../src/jobs/engine/checkpoints.ts';
import { enqueueDue } from '../../src/jobs/engine/schedule.ts';
import { schedules } from '../../src/jobs/index.ts';
import { createLogger } from '../../src/platform/logger.ts';
import { sql } from '../../src/platform/postgres/database.ts';
import { publicUrl, readSettings } from '../../src/platform/settings.ts';
import { HASH_COST } from '../../src/vault/credentials.ts';
import { welcomeStrangers } from './actions.ts';
import { Client, dataOf } from './client.ts';
import { PROGRAM, startEventStoreDb } from './eventstoredb/index.ts';
import { eventually } from './eventually.ts';
import { closeHubs } from './hubs.ts';
import { newDatabase, runSql, scratchFolder } from './postgres.ts';
import { expectRebuildable } from './rebuildable.ts';
import { startRedis } from './redis.ts';

// The suite signs up thousands of members. Commands that run as a process of their own keep the real cost.
Object.assign(HASH_COST, { memoryCost: 64, timeCost: 1 });

export const PASSWORD = 'correct horse battery';

const PREFERS_EVENTSTOREDB = Boolean(PROGRAM) || process.env.TEST_STORE === 'eventstoredb';

const ROOMY = {
  PORT: '0',
  // No test may reach for an address that it happens to write.
  LINK_PREVIEWS: 'false',
  NEWCOMER_HOURS: '0',
  VERIFICATION_MAIL: 'false',
  RATE_LIMIT_USER: '1000000',
  RATE_LIMIT_ANONYMOUS: '1000000',
  RATE_LIMIT_LOGIN: '1000000',
  // Outlives any jump of the clock, unless a test asks otherwise.
  ACCESS_TOKEN_TTL_SECONDS: '1000000000',
  REFRESH_TOKEN_TTL_SECONDS: '1000000000',
};

/** Runs at the real pace, and can be put forward. */
function testClock() {
  let ahead = 0;
  return {
    now: () => new Date(Date.now() + ahead),
    advance(milliseconds) {
      ahead += milliseconds;
    },
  };
}

/** The real service, in this process, on a database of its own. */
export class TestService {
  clock = testClock();
  logs = [];
  anonymous = new Client(() => this.url);
  #members = 0;

  get services() {
    return this.kith.services;
  }

  get url() {
    return publicUrl({ ...this.services.settings, PUBLIC_URL: undefined });
  }

  /**
   * Makes its stores and its settings, and does not start it.
   * With `eventStoreDb`, TEST_STORE=eventstoredb or EVENTSTORE_TEST_PROGRAM, the log is in EventStoreDB.
   * With `redis`, other nodes may serve beside it.
   */
  async prepare(env = {}, { eventStoreDb = PREFERS_EVENTSTOREDB, redis = false } = {}) {
    if (redis) this.redis = await startRedis();
    if (eventStoreDb) this.eventStoreDb = await startEventStoreDb(eventStoreDb === true ? {} : eventStoreDb);
    const stores = {
      DATA_DIR: await scratchFolder(),
      DATABASE_URL: await newDatabase(),
      EVENTSTORE_URL: this.eventStoreDb?.url,
      ...this.redis?.env,
    };
    this.env = { ...ROOMY, ...stores, ...env };
  }

  async create(env, options = {}) {
    this.welcomesStrangers = options.welcomesStrangers;
    await this.prepare(env, options);
    await this.start(options.roles);
    return this;
  }

  async start(roles = ROLES) {
    const logger = createLogger('info', { write: (line) => this.logs.push(JSON.parse(line)) });
    this.kith = await startKith({ settings: readSettings(this.env), logger, roles, clock: this.clock });
    this.env.PORT = String(this.services.settings.PORT);
  }

  async restart(env = {}, roles = ROLES) {
    await this.kith.stop();
    Object.assign(this.env, env);
    await this.start(roles);
  }

  async destroy() {
    await closeHubs();
    await this.kith?.stop();
    await this.eventStoreDb?.stop();
    await this.redis?.stop();
  }

  /** A new member, signed in. Their username is the name with a number that makes it unique. */
  async member(name = 'member', fields = {}, headers = undefined) {
    const username = `${name}_${++this.#members}`;
    const identity = {
      username,
      email: `${username}@example.com`,
      password: PASSWORD,
      fullName: `${name} Test`,
      ...fields,
    };
    const session = await dataOf(this.anonymous.post('/api/Authentication/register', identity, headers));
    const member = this.signedIn(session, identity);
    if (this.welcomesStrangers) await welcomeStrangers(member);
    return member;
  }

  members(...names) {
    return Promise.all(names.map((name) => this.member(name)));
  }

  async staff(role = 'Admin') {
    const member = await this.member(role === 'Admin' ? 'ada' : 'moe');
    await grantRole(newCommand(this.services, undefined), { memberId: member.id, role });
    return member;
  }

  /** Another session of the same member. */
  async logIn({ email, password }, headers) {
    return this.signedIn(
      await dataOf(this.anonymous.post('/api/Authentication/login', { email, password }, headers)),
      { email, password },
    );
  }

  signedIn({ token, refreshToken, user }, { email, password }) {
    return new Client(() => this.url, { ...user, email, password, token, refreshToken });
  }

  sql(text, values) {
    return runSql(this.env.DATABASE_URL, text, values);
  }

  /** Waits until every projection, reactor and due job has dealt with all that has happened so far. */
  settled() {
    const { store, core, db } = this.services;
    return eventually(async () => {
      const head = await store.head();
      const positions = [...(await core.refresh()).map(({ position }) => position), await reactedUpTo(db)];
      expect(core.trouble).to.equal(undefined);
      expect(
        positions.filter((position) => position < head),
        'positions behind the head',
      ).to.deep.equal([]);
      const due = await db.query(
        sql`select task_identifier, last_error from graphile_worker.jobs where run_at <= now() and (attempts < max_attempts or locked_at is not null)`,
      );
      expect(due, 'jobs due').to.deep.equal([]);
      expect(await store.head(), 'head').to.equal(head);
    }, 40_000);
  }

  /** What the cron tick does, and all that follows from it. */
  async runSchedules() {
    await enqueueDue(this.services, schedules);
    await this.settled();
  }

  /** Brings forward the jobs that wait for a retry or a delay, and lets them run. */
  async runWaitingJobs() {
    await this.sql('update graphile_worker._private_jobs set run_at = now() where locked_at is null');
    await this.sql(`select pg_notify('jobs:insert', '{"count":1}')`);
    await this.settled();
  }
}

/**
 * A service for the tests of one `describe`. `env` may be a function, which is called when they start.
 * Afterwards it checks what they have left behind: no error in the log, unless `expectErrors`, and read
 * models that equal a replay of the log, unless `damagesReadModels`.
 * With `welcomesStrangers`, its members let anyone call them, tag them and add them to chats.
 */
export function useService(env = {}, options = {}) {
  const service = new TestService();
  before(async () => service.create(typeof env === 'function' ? await env() : env, options));
  after(async () => {
    try {
      await service.settled();
      const errors = service.logs.filter(({ level }) => level >= 50);
      if (!options.expectErrors) expect(errors, JSON.stringify(errors[0])).to.deep.equal([]);
      if (!options.damagesReadModels) await expectRebuildable(service.services, undefined, options);
    } finally {
      await service.destroy();
    }
  });
  return service;
}

/** A word that appears nowhere by chance. */
export const marker = () => `zq${randomBytes(8).toString('hex')}`;
