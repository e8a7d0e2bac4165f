import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpus, loadavg } from 'node:os';
import { setTimeout as rest } from 'node:timers/promises';
import { grantRole } from '../src/commands/accounts/roles.ts';
import { newCommand } from '../src/commands/engine/command.ts';
import { Client, dataOf } from '../test/support/client.ts';
import { eventually } from '../test/support/eventually.ts';
import { closeHubs } from '../test/support/hubs.ts';
import { jpeg } from '../test/support/media.ts';
import { startSmtp } from '../test/support/smtp.ts';
import { percentile } from './load.ts';
import { loads, upload } from './neighbour-loads.ts';
import { memoryMiB } from './processes.ts';
import { atMost, heading, row } from './report.ts';
import { World } from './world.ts';

const MOST_TIMES_IDLE = 3;
const MOST_PHOTO_SECONDS = 3;

async function secondsToPhoto(member) {
  const photo = await jpeg(1024, 768);
  await rest(500);
  const started = performance.now();
  const { id } = await upload(member, [photo]);
  await eventually(async () => {
    const { media } = await dataOf(member.get(`/api/Post/${id}`));
    if (media[0].status !== 'Ready') throw new Error('The photo is not ready');
  }, 120_000);
  return (performance.now() - started) / 1000;
}

/** Times the bystanders from before the work until after it, and for `seconds` at least. */
async function watch({ url, sender, recipient, stranger }, seconds, work) {
  const bystanders = fork(new URL('./bystanders.ts', import.meta.url), [
    JSON.stringify({ url, sender, recipient }),
  ]);
  const failed = once(bystanders, 'exit').then(() => Promise.reject(new Error('The bystanders failed')));
  failed.catch(() => undefined);
  const nextSample = () => Promise.race([once(bystanders, 'message'), failed]);
  try {
    for (let warmUp = 0; warmUp < 10; warmUp++) await nextSample();
    const samples = [];
    bystanders.on('message', (sample) => samples.push(sample));
    const [cleanUp, photo] = await Promise.all([work(), secondsToPhoto(stranger), rest(seconds * 1000)]);
    await nextSample();
    const p99 = (kind) =>
      percentile(
        samples.map((sample) => sample[kind]),
        0.99,
      );
    return { write: p99('write'), live: p99('live'), photo, cleanUp };
  } finally {
    bystanders.kill();
  }
}

/** Plays one member's heaviest ordinary uses, and prints what two unrelated members feel of each. */
export async function neighbours({ seconds }, isChosen) {
  const smtp = await startSmtp();
  smtp.keepAnswering('sender', 'silence');
  const world = await new World().create({ OUTBOUND_ALLOW_PRIVATE: 'true' });
  try {
    const joined = await world.signIn(await world.join(304 + Object.keys(loads).length));
    await grantRole(newCommand(world.services, undefined), { memberId: joined[0].id, role: 'Admin' });
    await world.befriend(joined[1], joined[2]);
    await world.settled();
    world.env.SMTP_URL = smtp.url;
    const { url } = await world.serve();
    const [admin, sender, recipient, stranger, ...others] = joined.map(
      (member) => new Client(() => url, member),
    );
    const site = {
      world,
      url,
      admin,
      sender,
      recipient,
      stranger,
      anonymous: new Client(() => url),
      crowd: others.splice(0, 300),
    };

    await watch(site, 2, () => undefined);
    const idle = await watch(site, seconds, () => undefined);
    console.log(`${cpus().length} cores, with a load average of ${loadavg()[0].toFixed(1)}.`);
    heading('What happened', 'Write, p99', 'Live message, p99', 'Times idle', 'Small photo', 'Peak memory');
    const report = (name, { write, live, photo }) => {
      const ratio = Math.max(write / idle.write, live / idle.live);
      row(
        name,
        `${write.toFixed(0)} ms`,
        `${live.toFixed(0)} ms`,
        `${ratio.toFixed(1)} (${atMost(ratio, MOST_TIMES_IDLE)})`,
        `${photo.toFixed(1)} s (${atMost(photo, MOST_PHOTO_SECONDS, ' s')})`,
        `${Math.round(memoryMiB(world.server.pid))} MiB`,
      );
    };
    report('Nothing', idle);
    for (const [name, prepare] of Object.entries(loads).filter(([name]) => isChosen(name))) {
      const play = await prepare({ ...site, member: others.pop() });
      await world.settled();
      const figures = await watch(site, seconds, play);
      report(name, figures);
      await figures.cleanUp?.();
    }
  } finally {
    await closeHubs();
    await world.stop();
    await smtp.stop();
  }
}
