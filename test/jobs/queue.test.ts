import { expect } from 'chai';
import sinon from 'sinon';
import { enqueueDue } from '../../src/jobs/engine/schedule.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { enqueue, job, startWorkers } from '../../src/platform/queue/queue.ts';
import { startNode } from '../support/cli.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { runSql, silentLogger } from '../support/postgres.ts';
import { useService } from '../support/service.ts';

const source = (path) => JSON.stringify(import.meta.resolve(`../../src/platform/${path}`));

const STUCK_WORKER = `
  import { startWorkers } from ${source('job-queue.ts')};
  import { createLogger } from ${source('logger.ts')};
  const stuck = () => new Promise(() => console.log('working'));
  await startWorkers(process.env.DATABASE_URL, { stuck }, createLogger('silent'));`;

describe('the job queue', () => {
  const kith = useService({}, { expectErrors: true });
  let workers;

  async function work(tasks) {
    workers = await startWorkers(kith.env.DATABASE_URL, tasks, silentLogger);
  }
  afterEach(() => workers.stop());

  const add = (kind, payload = {}) => enqueue(kith.services.db, [job(kind, payload)]);

  it('has a job only if its transaction commits', async () => {
    const mail = sinon.stub().resolves();
    await work({ mail });
    await rejection(
      kith.services.db.transaction(async (tx) => {
        await enqueue(tx, [job({ name: 'mail' }, { n: 1 })]);
        throw new Error('Undone');
      }),
    );
    await add({ name: 'mail' }, { n: 2 });
    await kith.settled();
    expect(mail.args.map(([payload]) => payload)).to.deep.equal([{ n: 2 }]);
  });

  it('tries a failed job again, and tells it which attempt is the last', async () => {
    const flaky = sinon.stub().rejects(new Error('Not now'));
    await work({ flaky });
    await add({ name: 'flaky', maxAttempts: 2 });
    await kith.settled();
    await kith.runWaitingJobs();
    expect(flaky.args.map(([, { isLast }]) => isLast)).to.deep.equal([false, true]);
  });

  it('runs a schedule once a period, however many nodes look', async () => {
    const hourly = sinon.stub().resolves();
    await work({ hourly });
    const look = () => enqueueDue(kith.services, [{ name: 'hourly', everyMs: HOUR }]);
    kith.clock.advance(HOUR - (kith.clock.now() % HOUR));
    await Promise.all([look(), look(), look()]);
    kith.clock.advance(HOUR);
    await Promise.all([look(), look()]);
    await kith.settled();
    const [first, second, ...rest] = hourly.args.map(([{ period }]) => Date.parse(period));
    expect([Math.abs(second - first), rest]).to.deep.equal([HOUR, []]);
  });

  it("takes over a killed worker's job and its lane", async () => {
    const doomed = startNode(['--input-type=module', '--eval', STUCK_WORKER], { env: kith.env });
    try {
      await add({ name: 'stuck', lane: 'heavy' }, { n: 1 });
      await add({ name: 'stuck', lane: 'heavy' }, { n: 2 });
      await doomed.printed(/working/);
    } finally {
      doomed.child.kill('SIGKILL');
    }
    const stuck = sinon.stub().resolves();
    await work({ stuck });
    await kith.settled();
    expect(stuck.args.map(([{ n }]) => n)).to.have.members([1, 2]);
  });

  it('records the outcome of a job that ended during an outage', async () => {
    const url = new URL(kith.env.DATABASE_URL);
    const database = url.pathname.slice(1);
    url.pathname = '/postgres';
    const admit = (allowed) => runSql(url.href, `alter database ${database} allow_connections ${allowed}`);
    const cut = sinon.spy(async () => {
      await admit(false);
      await runSql(url.href, 'select pg_terminate_backend(pid) from pg_stat_activity where datname = $1', [
        database,
      ]);
    });
    await kith.restart({}, []);
    await work({ cut });
    await add({ name: 'cut' });
    await eventually(() => expect(cut.called).to.equal(true));
    await cut.firstCall.returnValue;
    await rejection(kith.sql('select'));
    await admit(true);
    await eventually(async () =>
      expect(await kith.sql(`select from graphile_worker.jobs where task_identifier = 'cut'`)).to.deep.equal(
        [],
      ),
    );
    await kith.restart();
  });
});
