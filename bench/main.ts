import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { cleanUp } from '../test/support/postgres.ts';
import { likeToSocket } from './live.ts';
import { measure } from './load.ts';
import * as operations from './operations.ts';
import { memoryMiB, startServer } from './processes.ts';
import { ring, World } from './world.ts';

const { values } = parseArgs({
  options: {
    seconds: { type: 'string', default: '10' },
    rounds: { type: 'string', default: '3' },
    only: { type: 'string', default: '' },
    profile: { type: 'boolean', default: false },
  },
});
const plan = { seconds: Number(values.seconds), rounds: Number(values.rounds) };
const isChosen = (name) => new RegExp(values.only, 'i').test(name);

const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const verdict = (figure, target, unit = '') => `${target}${unit}: ${figure <= target ? 'met' : 'MISSED'}`;

async function yardstick() {
  const server = await startServer(['bench/bare-express.js'], {}, '/');
  const next = () => ({ path: '/', isRight: ({ hello }) => hello === 'world' });
  return measure({ url: server.url, pids: [server.pid] }, next, plan).finally(server.stop);
}

const world = await new World().create();
try {
  const bare = await yardstick();
  console.log(
    `${cpus().length} x ${cpus()[0].model}, Node ${process.version}. Bare Express: ${bare.cpuMs.toFixed(3)} ms of CPU a request.\n`,
  );
  await world.populate(ring(200, 50), 20);
  const service = await world.serve(values.profile ? ['--cpu-prof'] : []);
  const nextLike = operations.freshLikes(world);

  row('Operation', 'Cost', 'Service + Postgres, ms', 'A second', 'GoToSocial', 'Target');
  row(...Array(6).fill('---'));
  for (const [name, next, peer, target] of [
    ['Home feed, 20 posts, ranked', operations.homeFeed(world), 40, 10],
    ['One post', operations.onePost(world), 8, 5],
    ['Notifications, 20', operations.notifications(world), 55, 7],
    ['A like, with its notification', operations.like(nextLike), 50, 12],
    ['A text post, until it is in every feed', operations.newPost(world), '39 + 1,780', 13],
  ].filter(([name]) => isChosen(name))) {
    const { cpuMs, shares, perSecond } = await measure(service, next, plan);
    const cost = cpuMs / bare.cpuMs;
    row(
      name,
      cost.toFixed(1),
      shares.map((share) => share.toFixed(2)).join(' + '),
      Math.round(perSecond),
      peer,
      verdict(cost, target),
    );
  }
  if (isChosen('socket')) {
    const { p50, p99 } = await likeToSocket(service, nextLike);
    row(
      "Like to the author's socket, p99",
      `${p99.toFixed(1)} ms (p50 ${p50.toFixed(1)})`,
      '',
      '',
      '7.4 ms',
      verdict(p99, 15, ' ms'),
    );
  }
  const memory = memoryMiB(world.server.pid);
  row(
    'Memory under load, peak',
    `${Math.round(memory)} MiB`,
    '',
    '',
    '690 to 830 MiB',
    verdict(memory, 350, ' MiB'),
  );
} finally {
  await world.stop();
  await cleanUp();
}
