import { expect } from 'chai';
import { startKith } from '../../src/app.ts';
import { OperatorError } from '../../src/platform/errors.ts';
import { publicUrl, readSettings } from '../../src/platform/settings.ts';
import { feed, idsOf, write } from '../support/actions.ts';
import { Client, dataOf, statusOf } from '../support/client.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { scratchFolder, silentLogger } from '../support/postgres.ts';
import { startRelay } from '../support/proxy.ts';
import { freePort } from '../support/redis.ts';
import { useService } from '../support/service.ts';

describe('nodes and their Redis', () => {
  const LIMIT = 12;
  const kith = useService({ RATE_LIMIT_USER: String(LIMIT) }, { redis: true });
  let relay, other;

  const start = (env, roles = ['api']) =>
    startKith({ settings: readSettings({ ...kith.env, PORT: '0', ...env }), logger: silentLogger, roles });

  async function refusalWith(env) {
    const error = await rejection(start(env));
    expect(error).to.be.instanceOf(OperatorError);
    return error.message;
  }

  describe('at the start', () => {
    it('refuse a second serving node without Redis, but not a worker', async () => {
      expect(await refusalWith({ REDIS_URL: '' }))
        .to.include('already serving')
        .and.include('REDIS_URL');
      await (await start({ REDIS_URL: '' }, ['worker'])).stop();
    });

    it('refuse to serve beside a node that has no Redis', async () => {
      const { REDIS_URL } = kith.env;
      await kith.restart({ REDIS_URL: '' });
      const refusals = await Promise.all([refusalWith({ REDIS_URL }), refusalWith({})]);
      await kith.restart({ REDIS_URL });
      expect(refusals[0]).to.include('already serving from this database, without Redis');
      expect(refusals[1]).to.include('already serving');
    });

    it('need shared secrets, and a Redis that answers', async () => {
      expect(await refusalWith({ JWT_SECRET: '', VAPID_PRIVATE_KEY: '' })).to.include(
        'Set JWT_SECRET, VAPID_PRIVATE_KEY.',
      );
      expect(await refusalWith({ MASTER_KEY: '' })).to.include('Set MASTER_KEY.');
      expect(await refusalWith({ REDIS_URL: `redis://:hunter2@127.0.0.1:${await freePort()}` }))
        .to.include('check REDIS_URL')
        .and.not.include('hunter2');
    });
  });

  it('are refused when they have neither S3 nor a folder in common', async () => {
    const { message } = await rejection(start({ DATA_DIR: await scratchFolder() }));
    expect(message).to.include('same S3_BUCKET');
  });

  describe('in an outage', () => {
    const there = ({ id, token } = {}) => new Client(() => publicUrl(other.services.settings), { id, token });
    const problemsAt = async (client) => (await dataOf(client.get('/api/health'))).problems;
    const untilWell = () =>
      eventually(async () =>
        expect([await problemsAt(kith.anonymous), await problemsAt(there())]).to.deep.equal([[], []]),
      );

    before(async () => {
      relay = await startRelay(kith.redis.port);
      other = await start({ REDIS_URL: `redis://127.0.0.1:${relay.port}` });
    });
    afterEach(untilWell);
    after(() => other.stop().then(relay.stop));

    async function during({ begin, end }, work) {
      await begin();
      try {
        await work();
      } finally {
        await end();
      }
    }
    const down = { begin: () => kith.redis.stop(), end: () => kith.redis.start() };
    const silent = { begin: () => kith.redis.freeze(), end: () => kith.redis.thaw() };
    const cutOff = { begin: () => relay.stop(), end: () => relay.resume() };

    for (const [name, outage] of Object.entries({
      'is down': down,
      'is silent': silent,
      'is cut off from that node alone': cutOff,
    })) {
      it(`a logout at one node closes sockets at another while Redis ${name}`, async () => {
        const ann = await kith.member('ann');
        const { connection } = await connect(ann);
        await during(outage, async () => {
          await dataOf(there(ann).post('/api/Authentication/logout', {}));
          // Well short of the half minute after which every socket is checked anyway.
          await eventually(() => expect(connection.state).to.equal('Disconnected'), 8000);
          expect(await problemsAt(there())).to.deep.equal(['Redis does not answer.']);
        });
      });
    }

    it('each node goes on with its own count of a limit', async () => {
      const ann = await kith.member('ann');
      const ask = () => statusOf(ann.get('/api/Authentication/me'));
      for (let call = 1; call < LIMIT; call++) await ask();
      await during(down, async () => expect([await ask(), await ask()]).to.deep.equal([200, 429]));
    });

    it('each node freezes feed pages for itself', async () => {
      const ann = await kith.member('ann');
      await during(down, async () => {
        const posts = [await write(ann), await write(ann)];
        const first = await feed(ann, 'limit=1');
        await write(ann);
        expect(idsOf([...first, ...(await feed(ann, 'limit=1&offset=1'))])).to.have.members(idsOf(posts));
      });
    });
  });
});
