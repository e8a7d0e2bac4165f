import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { expect } from 'chai';
import sinon from 'sinon';
import { startKith } from '../../src/app.ts';
import { MINUTE } from '../../src/platform/clock.ts';
import { Unavailable } from '../../src/platform/errors.ts';
import { MOST_UNDER_WAY } from '../../src/platform/http/overload.ts';
import { enqueue, job } from '../../src/platform/queue/queue.ts';
import { write } from '../support/actions.ts';
import { Client, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { useService } from '../support/service.ts';

describe('a watched node', () => {
  const METRICS_TOKEN = 'a token for the scraper';
  const kith = useService({ METRICS_TOKEN });
  const withToken = (token) => new Client(() => kith.url, { token });
  afterEach(() => sinon.restore());

  /** Each series, with its labels, and its value. */
  async function scrape() {
    const { status, headers, bytes } = await withToken(METRICS_TOKEN).get('/metrics');
    expect([status, headers.get('content-type')]).to.deep.equal([
      200,
      'text/plain; version=0.0.4; charset=utf-8',
    ]);
    const samples = [...bytes.toString().matchAll(/^(kith_.*) (\S+)$/gm)];
    return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
  }

  it('shows its metrics to an admin or the token, which opens nothing else', async () => {
    const callers = [
      kith.anonymous,
      withToken(`${METRICS_TOKEN}!`),
      await kith.staff('Moderator'),
      await kith.staff(),
    ];
    const statuses = await Promise.all(callers.map((caller) => statusOf(caller.get('/metrics'))));
    expect(statuses).to.deep.equal([401, 401, 403, 200]);
    expect(await statusOf(withToken(METRICS_TOKEN).get('/api/Authentication/me'))).to.equal(401);
  });

  it('counts requests by pattern, appends and sockets', async () => {
    const ann = await kith.member('ann');
    const before = await scrape();
    await write(ann);
    await write(ann);
    const hub = await connect(ann);
    const after = await scrape();
    const posts =
      'kith_http_request_duration_seconds_count{method="POST",route="/api/Post/users/{userId}",status="201"}';
    expect(after[posts]).to.equal(2);
    expect(after.kith_append_duration_seconds_count).to.be.at.least(
      before.kith_append_duration_seconds_count + 2,
    );
    expect(Object.keys(after).join()).not.to.include(ann.id);

    const sockets = 'kith_sockets{hub="/hubs/notification"}';
    expect([before[sockets], after[sockets]]).to.deep.equal([0, 1]);
    await hub.stop();
    await eventually(async () => expect((await scrape())[sockets]).to.equal(0));
  });

  it('shows lag and queue depth while their roles are not played', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const post = await write(ann);
    await kith.settled();
    await kith.restart({}, ['api']);
    const before = await scrape();
    await enqueue(kith.services.db, [job({ name: 'unknown' }, {}), job({ name: 'unknown' }, {}, MINUTE)]);
    const liking = statusOf(bob.post(`/api/Post/${post.id}/reactions`, { type: 'Like' }));
    const series = [
      'kith_projection_lag_seconds{name="core"}',
      'kith_reactor_lag_seconds{name="notifications"}',
    ];
    expect(series.map((name) => before[name])).to.deep.equal([0, 0]);
    await eventually(async () => expect((await scrape())[series[0]]).to.be.above(0));

    kith.clock.advance(MINUTE);
    const after = await scrape();
    for (const name of series) expect(after[name], name).to.be.within(60, 120);
    for (const name of ['kith_jobs{state="due"}', 'kith_jobs{state="later"}'])
      expect(after[name]).to.equal(before[name] + 1);
    const { settings, logger } = kith.services;
    const projector = await startKith({ settings, logger, roles: ['projector'] });
    await liking;
    expect((await scrape().finally(projector.stop))[series[0]]).to.equal(0);
    await kith.sql(
      `select graphile_worker.complete_jobs(array_agg(id)) from graphile_worker.jobs where task_identifier = 'unknown'`,
    );
    await kith.restart();
  });

  it('says which store is away', async () => {
    for (const method of ['head', 'readAll'])
      sinon.stub(kith.services.store, method).rejects(new Unavailable('Away.'));
    expect(await scrape()).to.include({
      'kith_store_up{store="log"}': 0,
      'kith_store_up{store="database"}': 1,
    });
  });

  it('sheds what it has no room for, yet answers health and metrics, and is not filled by slow senders', async () => {
    const { limits, workload } = kith.services;
    const ann = await kith.member('ann');
    const headers = { authorization: `Bearer ${ann.token}`, 'content-type': 'application/json' };
    const use = sinon.stub(limits, 'use').callThrough();
    const slow = request(`${kith.url}/api/Post/users/${ann.id}`, { method: 'POST', headers });
    slow.write('{"caption":');
    await eventually(() => expect([use.callCount, workload.underWay]).to.deep.equal([1, 0]));
    use.restore();

    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const count = limits.use.bind(limits);
    sinon.replace(limits, 'use', async (bucket, who) => {
      if (bucket.name === 'anonymous') await held;
      return count(bucket, who);
    });
    const agent = new Agent();
    const crowd = Array.from({ length: MOST_UNDER_WAY }, async () => {
      const [response] = await once(request(`${kith.url}/nowhere`, { agent }).end(), 'response');
      return response.resume().statusCode;
    });
    try {
      await eventually(() => expect(workload.underWay).to.equal(MOST_UNDER_WAY));
      const refused = await ann.get('/api/Authentication/me');
      expect([refused.status, refused.headers.get('retry-after')]).to.deep.equal([503, '2']);
      expect(refused.error.message).to.include('overloaded');
      expect(await statusOf(kith.anonymous.get('/api/health'))).to.equal(200);
      expect((await scrape()).kith_requests_under_way).to.equal(MOST_UNDER_WAY + 1);
    } finally {
      release();
    }
    expect([...new Set(await Promise.all(crowd))]).to.deep.equal([404]);
    const [response] = await once(slow.end('"At last"}'), 'response');
    expect([response.resume().statusCode, workload.underWay]).to.deep.equal([201, 0]);
  });
});
