// Each site suffers each of its faults once, or KITH_LONG_RUNS times. The seed chooses their order and moments.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { verify } from '../../src/projections/engine/verify.ts';
import { groups } from '../../src/projections/index.ts';
import { befriend } from '../support/actions.ts';
import { Client, dataOf, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { PASSWORD } from '../support/service.ts';
import { Load } from './loss-load.ts';
import { Site } from './loss-site.ts';
import { runs, seed } from './runs.ts';

const LONG_RUN = runs(1) > 1;

function diceNamed(name) {
  let throws = 0;
  return (limit) =>
    createHash('sha256').update(`${seed} ${name} ${throws++}`).digest().readUInt32BE() % limit;
}

async function expectPutOff(member) {
  const { status, headers } = await member.post(`/api/Post/users/${member.id}`, { caption: 'Never stored' });
  expect([status, headers.get('retry-after')]).to.deep.equal([503, '2']);
}

// The sleeps are not waits: they choose the moment of a fault, and how long it lasts.
const FAULTS = {
  'kill -9': ({ site, dice }) => site.killAndRestart(dice(site.nodes.length)),

  async 'Postgres crash'({ site, member }) {
    await site.crashPostgres();
    await expectPutOff(member);
    await site.restartPostgres();
  },

  'Postgres freeze': ({ site, member }) =>
    site.withPostgresFrozen(() => Promise.all(site.nodes.map(() => expectPutOff(member)))),

  async 'killed rebuild'({ site, dice }) {
    const { child, finished } = await site.beginRebuild();
    await sleep(dice(1500));
    child.kill('SIGKILL');
    const { code, stderr } = await finished;
    expect(code, stderr).to.be.oneOf([null, 0]);
  },

  async 'Redis restart'({ site, dice, member }) {
    await site.redis.stop();
    expect(await statusOf(member.get('/api/Authentication/me'))).to.equal(200);
    await sleep(dice(500));
    await site.redis.start();
  },

  async 'EventStoreDB cut'({ site, dice, member }) {
    site.eventStoreDb.loseAnswers(1);
    await sleep(dice(200));
    await site.eventStoreDb.goDown();
    await expectPutOff(member);
    await sleep(dice(500));
    await site.eventStoreDb.comeBack();
  },
};

const SITES = {
  'one node, with the log in Postgres': {
    parts: { nodes: 1 },
    faults: ['kill -9', 'Postgres crash', 'Postgres freeze', 'killed rebuild'],
    isForLongRuns: true,
  },
  'two nodes, with Redis and the log in EventStoreDB': {
    parts: { nodes: 2, redis: true, eventStoreDb: true },
    faults: Object.keys(FAULTS),
  },
};

/** Every kind in turn, each round in another order. */
function planOf(kinds, dice) {
  const plan = [];
  for (let left = []; plan.length < runs(kinds.length); ) {
    if (left.length === 0) left = [...kinds];
    plan.push(...left.splice(dice(left.length), 1));
  }
  return plan;
}

async function register({ anonymous }, username) {
  const identity = { username, email: `${username}@example.com`, password: PASSWORD, fullName: username };
  const { token, user } = await dataOf(anonymous.post('/api/Authentication/register', identity));
  return new Client(anonymous.origin, { id: user.id, token });
}

for (const [name, { parts, faults, isForLongRuns }] of Object.entries(SITES)) {
  if (isForLongRuns && !LONG_RUN) continue;
  describe(`no loss on ${name}`, function () {
    this.timeout(240_000 + runs(faults.length) * 60_000);
    const site = new Site();
    let load;

    before(() => site.start(parts));
    after(async () => {
      await site.stop();
      expect(site.errors, site.errors.slice(0, 5).join('\n')).to.have.length(0);
    });

    /** The nodes are well again by themselves, and writes get through. */
    async function untilRecovered() {
      expect(
        site.nodes.filter((node) => node.hasCrashed()),
        'nodes that crashed',
      ).to.have.length(0);
      await site.untilHealthy();
      const { writes } = load.counts;
      await eventually(() => expect(load.counts.writes).to.be.above(writes + 4), 60_000).finally(() =>
        load.expectNoFailure(),
      );
    }

    it(`keeps each answered write once, through every fault (seed ${seed})`, async () => {
      const members = await Promise.all(['ann', 'bob', 'cat', 'dan'].map((each) => register(site, each)));
      for (const [index, member] of members.entries()) await befriend(member, ...members.slice(index + 1));
      const dice = diceNamed(name);
      const plan = planOf(faults, dice);

      load = new Load(members, diceNamed);
      try {
        await untilRecovered();
        for (const [index, fault] of plan.entries()) {
          if (LONG_RUN) console.log(`${index + 1}/${plan.length} ${fault}`);
          await sleep(dice(300));
          await FAULTS[fault]({ site, dice, member: members[0] });
          await untilRecovered();
        }
      } finally {
        await load.stop();
      }
      load.expectNoFailure();
      if (LONG_RUN) console.log(load.counts);
      expect(load.counts.retried, 'writes that met a fault').to.be.above(0);

      const verified = await site.whenSettled((services) => verify(services, groups));
      expect(verified.flatMap(({ differences }) => differences)).to.deep.equal([]);
      await load.expectKept();
    });
  });
}
