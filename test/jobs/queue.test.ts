import { expect } from 'chai';
import sinon from 'sinon';
import { enqueueDue } from '../../src/jobs/engine/schedule.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { ALL_WORKERS, LANES } from '../../src/platform/queue/lanes.ts';
import { enqueue, job, startWorkers } from '../../src/platform/queue/queue.ts';
import { startNode } from '../support/cli.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { runSql, silentLogger } from '../support/postgres.ts';
import { useService } from '../support/service.ts';

const source = (path) => JSON.stringify(import.meta.resolve(`../../src/platform/${path}`));

const STUCK_WORKER = `
  import { startWorkers } from ${source('queue/queue.ts')};
  import { createLogger } from ${source('logger.ts')};
  import { Database } from ${source('postgres/database.ts')};
  const logger = createLogger('silent');
  const stuck = () => new Promise(() => console.log('working'));
  await startWorkers(new Database(process.env.DATABASE_URL, 4, logger), { stuck }, logger);`;

describe('the job queue', () => {
  const kith = useService({}, { expectErrors: true });
  let workers;

  async function work(tasks) {
    workers = await startWorkers(kith.services.db, tasks, silentLogger);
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

  /** A task whose runs end when told to. */
  function heldTask() {
    const held = [];
    let isHolding = true;
    const run = sinon.spy(async () => isHolding && new Promise((end) => held.push(end)));
    return {
      run,
      started: (count) => eventually(() => expect(run.callCount).to.equal(count)),
      async endAll() {
        isHolding = false;
        for (const end of held) end();
        await kith.settled();
      },
    };
  }
  const addMany = (kind, payloads) =>
    enqueue(
      kith.services.db,
      payloads.map((payload) => job(kind, payload)),
    );

  it('keeps jobs that hang to the workers of their lane', async () => {
    const [silent, photo] = [heldTask(), sinon.stub().resolves()];
    await work({ silent: silent.run, photo });
    await addMany({ name: 'silent', lane: 'mail' }, Array(ALL_WORKERS).fill({}));
    await silent.started(LANES.mail);
    await add({ name: 'photo', lane: 'image' });
    await eventually(() => expect(photo.callCount).to.equal(1));
    const startedMeanwhile = silent.run.callCount;
    await silent.endAll();
    expect([startedMeanwhile, silent.run.callCount]).to.deep.equal([LANES.mail, ALL_WORKERS]);
  });

  it('leaves a worker for others, however many jobs one member has', async () => {
    const film = heldTask();
    await work({ film: film.run });
    const kind = { name: 'film', lane: 'video', whose: ({ owner }) => owner };
    await addMany(kind, Array(5).fill({ owner: 'busy' }));
    await film.started(1);
    await add(kind, { owner: 'stranger' });
    await film.started(2);
    await film.endAll();
    expect(film.run.args[1][0]).to.deep.equal({ owner: 'stranger' });
  });

  it('takes members in turns when a lane is full', async () => {
    const order = [];
    const kind = { name: 'panorama', lane: 'large-image', whose: ({ id }) => id[0] };
    for (const ids of [['a1', 'a2'], ['a3'], ['b1', 'b2'], ['c1']])
      await addMany(
        kind,
        ids.map((id) => ({ id })),
      );
    await work({ panorama: async ({ id }) => void order.push(id) });
    await kith.settled();
    expect(order).to.deep.equal(['a1', 'b1', 'c1', 'a2', 'b2', 'a3']);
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

  it("takes over a killed worker's job and its series", async () => {
    const doomed = startNode(['--input-type=module', '--eval', STUCK_WORKER], { env: kith.env });
    try {
      await add({ name: 'stuck', series: 'heavy' }, { n: 1 });
      await add({ name: 'stuck', series: 'heavy' }, { n: 2 });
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
