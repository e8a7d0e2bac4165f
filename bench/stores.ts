import { Shutdown } from '../src/platform/concurrency/background.ts';
import { startEventStoreDb } from '../test/support/eventstoredb/index.ts';
import { median, runLoad } from './load.ts';
import { newPost } from './operations.ts';
import { atLeast, heading, row } from './report.ts';
import { ring, World } from './world.ts';

/** Kith and the server both compile their code as they run. */
const WARM_UP_POSTS = 10_000;

async function siteOn(eventStoreDb, shutdown) {
  const world = shutdown.add(await new World().create({ EVENTSTORE_URL: eventStoreDb?.url }));
  await world.populate(ring(16, 4), 1);
  const service = await world.serve();
  const pids = [...service.pids, ...(eventStoreDb?.nodes ?? []).map((node) => node.pid())];
  const next = newPost(world);
  return (seconds, members) => runLoad({ ...service, pids }, next, seconds, members);
}

/** Posting on each store by turns, so that both meet the same drift of the machine. */
export async function compareStores({ seconds, rounds }) {
  const shutdown = new Shutdown();
  try {
    const server = shutdown.add(await startEventStoreDb());
    const sites = {
      Postgres: await siteOn(undefined, shutdown),
      EventStoreDB: await siteOn(server, shutdown),
    };
    for (const post of Object.values(sites)) {
      for (let made = 0; made < WARM_UP_POSTS; ) made += 5 * (await post(5, 16)).perSecond;
    }

    heading('Members posting', 'Log', 'A second', 'Service + Postgres + EventStoreDB, ms', 'Of Postgres');
    for (const members of [16, 1]) {
      const results = { Postgres: [], EventStoreDB: [] };
      for (let round = 0; round < rounds; round++) {
        for (const [name, post] of Object.entries(sites)) results[name].push(await post(seconds, members));
      }
      for (const [name, own] of Object.entries(results)) {
        const rate = median(own.map(({ perSecond }) => perSecond));
        const cpu = own[0].shares.map((_, index) =>
          median(own.map(({ shares }) => shares[index])).toFixed(2),
        );
        const ratio = median(
          own.map(({ perSecond }, round) => perSecond / results.Postgres[round].perSecond),
        );
        const verdict = name === 'Postgres' ? '' : `${ratio.toFixed(2)} (${atLeast(ratio, 0.8)})`;
        row(members, name, Math.round(rate), cpu.join(' + '), verdict);
      }
    }
  } finally {
    await shutdown.stop();
  }
}
