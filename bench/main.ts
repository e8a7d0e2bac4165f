import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { Command } from 'commander';
import { readEdgeList } from '../src/cli/seed/edge-list.ts';
import { PROGRAM } from '../test/support/eventstoredb/index.ts';
import { cleanUp } from '../test/support/postgres.ts';
import { appends } from './appends.ts';
import { helpAgainstNode, idleStatements } from './at-rest.ts';
import { ceiling } from './ceiling.ts';
import { large } from './large.ts';
import { idleRoundTrip, likeToSocket } from './live.ts';
import { measure, runLoad } from './load.ts';
import { neighbours } from './neighbours.ts';
import * as operations from './operations.ts';
import { memoryMiB, startServer } from './processes.ts';
import { atLeast, atMost, heading, row } from './report.ts';
import { sockets } from './sockets.ts';
import { compareStores } from './stores.ts';
import { ring, World } from './world.ts';

const options = new Command('npm run bench --')
  .option('--seconds <n>', 'the length of a round', Number, 10)
  .option('--warm-up <n>', 'the seconds of load before the first round', Number, 10)
  .option('--rounds <n>', 'how many rounds the median is taken of', Number, 3)
  .option('--only <pattern>', 'only the parts whose name matches', '')
  .option('--graph <file>', 'also run a mixed load on this edge list')
  .option(
    '--large [share]',
    'also run ten times the data, the extremes and the rebuild, or a share of them',
    Number,
  )
  .option('--neighbours', "instead, what one member's heaviest uses do to the others")
  .option('--against <program>', "also measure the write ceiling of another release's dist/cli/main.js")
  .option('--profile', "write the service's CPU profile to this folder")
  .parse()
  .opts();
const isChosen = (name) => new RegExp(options.only, 'i').test(name);

if (options.neighbours) {
  await neighbours(options, isChosen).finally(cleanUp);
  process.exit();
}

const bare = await startServer(['bench/bare-express.js'], {}, '/');
async function bareMs(seconds = 2) {
  const next = () => ({ path: '/', isRight: ({ hello }) => hello === 'world' });
  return (await runLoad({ url: bare.url, pids: [bare.pid] }, next, seconds)).cpuMs;
}
const plan = { seconds: options.seconds, rounds: options.rounds, warmUp: options.warmUp, bareMs };

async function withService(graph, work) {
  const world = await new World().create();
  try {
    await world.populate(graph, 20);
    return await work(world, await world.serve(options.profile ? ['--cpu-prof'] : []));
  } finally {
    await world.stop();
  }
}

/** Gives the cost of each operation. */
async function requests(world, service) {
  const usual = {};
  const nextLike = operations.freshLikes(world);
  heading('Operation', 'Cost', 'Service + Postgres, ms', 'A second', 'GoToSocial', 'Target');
  for (const { key, name, next, peer, target } of operations.standard(world, nextLike)) {
    if (!isChosen(name)) continue;
    const { cost, shares, perSecond } = await measure(service, next, plan);
    const parts = shares.map((share) => share.toFixed(2)).join(' + ');
    row(name, cost.toFixed(1), parts, Math.round(perSecond), peer, atMost(cost, target(usual)));
    usual[key] = cost;
  }
  if (isChosen('latency')) {
    const bareP99 = (await idleRoundTrip(bare.url)).p99;
    const { p50, p99 } = await likeToSocket(service, nextLike);
    row(
      "Like to the author's socket, p99",
      `${p99.toFixed(1)} ms (p50 ${p50.toFixed(1)})`,
      '',
      '',
      '7.4 ms',
      atMost(p99, Number((3 * bareP99).toFixed(1)), ' ms'),
    );
  }
  const memory = memoryMiB(world.server.pid);
  row('Memory under load, peak', `${Math.round(memory)} MiB`, '', '', '811 MiB', atMost(memory, 300, ' MiB'));
  return usual;
}

try {
  await bareMs(3);
  const idle = await idleRoundTrip(bare.url);
  console.log(
    `${cpus().length} x ${cpus()[0].model}, Node ${process.version}. Bare Express: ${(await bareMs()).toFixed(3)} ms of CPU a request.`,
  );
  console.log(`When idle it answers in ${idle.p50.toFixed(1)} ms, p99 ${idle.p99.toFixed(1)} ms.`);
  const usual = /^(help|idle|ceiling|appends|sockets|stores)$/.test(options.only)
    ? {}
    : await withService(ring(200, 50), requests);

  heading('Also', 'Figure', 'Target');
  if (isChosen('help')) {
    const ratio = helpAgainstNode();
    row('kith --help', `${ratio.toFixed(1)} times node -e 0`, atMost(ratio, 5));
  }
  if (isChosen('idle')) {
    const statements = await withService(ring(20, 4), idleStatements);
    row('An idle service', `${statements} statements a minute`, atMost(statements, 100));
  }
  for (const program of isChosen('ceiling') ? ['dist/cli/main.js', options.against].filter(Boolean) : []) {
    const { answered, applied } = await ceiling(program, options.seconds);
    row(
      `Writes a second: ${program}`,
      `${Math.round(answered)} answered; the core projector alone applies ${Math.round(applied)}`,
      'none',
    );
  }
  if (isChosen('appends')) {
    const { plain, logged } = await appends({ ...options, seconds: Math.min(options.seconds, 4) });
    const figure = `${Math.round(logged)} a second, ${(logged / plain).toFixed(2)} times plain inserts`;
    row('Appends, 32 callers', figure, atLeast(logged / plain, 2));
  }
  if (isChosen('sockets')) {
    const { kilobytesEach, reachedOnce, seconds } = await sockets(10_000);
    row('10,000 sockets', `${kilobytesEach.toFixed(1)} KB each`, atMost(kilobytesEach, 12, ' KB'));
    row(
      'An announcement to them',
      `${reachedOnce} heard it once, in ${seconds.toFixed(1)} s`,
      atLeast(reachedOnce, 10_000),
    );
  }
  if (options.graph) {
    const graph = readEdgeList(readFileSync(options.graph, 'utf8'));
    const { cost, perSecond, p50, p99 } = await withService(graph, (world, service) =>
      measure(service, operations.mix(world), plan),
    );
    const figure = `cost ${cost.toFixed(1)}, ${Math.round(perSecond)} a second, p50 ${p50} ms, p99 ${p99} ms`;
    row("60% feed, 30% a member's posts, 10% new post", figure, 'none');
  }
  if (PROGRAM && isChosen('stores')) await compareStores(options);
  if (options.large) await large(usual, { ...plan, seconds: 4, warmUp: 6 }, Number(options.large));
} finally {
  await bare.stop();
  await cleanUp();
}
