// The seed chooses the writes and the moments of the kills. Each restored service is the next to be killed.
import { createHash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { chooseBackup } from '../../src/operations/backups/choose.ts';
import { MINUTE } from '../../src/platform/clock.ts';
import { LIMITLESS, startServing } from '../guarantees/nodes-process.ts';
import { runs, seed } from '../guarantees/runs.ts';
import { runCli } from '../support/cli.ts';
import { Client, dataOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { formOf, jpeg } from '../support/media.ts';
import { scratchFolder } from '../support/postgres.ts';
import { PASSWORD } from '../support/service.ts';
import { MASTER_KEY } from './support.ts';

const MEMBER = {
  email: 'writer@example.com',
  username: 'writer',
  fullName: 'Sample Writer',
  password: PASSWORD,
};

let throws = 0;
const dice = (limit) => createHash('sha256').update(`${seed} ${throws++}`).digest().readUInt32BE() % limit;

describe(`a service that is killed and loses its data folder (seed ${seed})`, function () {
  this.timeout(runs(240_000));
  let env, node, member;
  /** For each post, what it was after each write, and when that was answered. A deleted one is null. */
  const histories = new Map();

  async function start(way) {
    node = await startServing(env);
    const { token, user } = await dataOf(
      new Client(() => node.url).post(`/api/Authentication/${way}`, MEMBER),
    );
    member = new Client(() => node.url, { token, ...user });
  }

  async function killAndLoseAll() {
    const { DATA_DIR } = env;
    const postmaster = Number.parseInt(
      await readFile(join(DATA_DIR, 'postgres/cluster/postmaster.pid'), 'utf8'),
      10,
    );
    await node.kill();
    process.kill(postmaster, 'SIGQUIT');
    await rm(DATA_DIR, { recursive: true, force: true, maxRetries: 10 });
  }

  async function writeOnce(photo) {
    const caption = `Write ${throws}`;
    const living = [...histories].filter(([, history]) => history.at(-1).caption !== null);
    const kind = living.length > 0 ? dice(10) : 0;
    if (kind < 5) {
      const body = kind === 0 ? formOf(['caption', caption], ['mediaFiles', photo]) : { caption };
      const { id } = await dataOf(member.post(`/api/Post/users/${member.id}`, body));
      return void histories.set(id, [{ caption, answeredAt: Date.now() }]);
    }
    const [id, history] = living[dice(living.length)];
    const write = { caption: kind < 8 ? caption : null, answeredAt: Number.POSITIVE_INFINITY };
    history.push(write);
    await dataOf(
      write.caption ? member.put(`/api/Post/${id}`, { caption }) : member.delete(`/api/Post/${id}`),
    );
    write.answeredAt = Date.now();
  }

  /** A post is as its last write before `asOf` left it, or as a later one did. */
  async function expectAllAnswered(asOf) {
    for (const [id, history] of histories) {
      const { status, body } = await member.get(`/api/Post/${id}`);
      const caption = status === 404 ? null : body.data.caption;
      const last = history.findLastIndex(({ answeredAt }) => answeredAt < asOf);
      const allowed = last < 0 ? [{ caption: null }, ...history] : history.slice(last);
      expect(caption, id).to.be.oneOf(allowed.map((write) => write.caption));
      for (const { url } of body.data?.media.filter((each) => each.status === 'Ready') ?? [])
        expect((await fetch(url, { method: 'HEAD' })).status, id).to.equal(200);
      histories.set(id, [{ caption, answeredAt: 0 }]);
    }
  }

  afterEach(() => node && killAndLoseAll().catch(() => undefined));

  it('comes back from the backup folder alone, with every write that was answered a minute before', async () => {
    env = { ...LIMITLESS, MASTER_KEY, BACKUP_DIR: await scratchFolder(), DATA_DIR: await scratchFolder() };
    const photo = await jpeg();
    await start('register');
    for (let round = 0; round < runs(2); round++) {
      await writeOnce(photo);
      const firstAnswer = Date.now();
      let isKilled = false;
      const writing = (async () => {
        // The sleeps pace the writes and choose the moment of the kill.
        while (!isKilled) await writeOnce(photo).then(() => sleep(40));
      })().catch((error) => expect(isKilled, error.stack).to.equal(true));
      await eventually(async () => {
        const { latest } = await chooseBackup(env.BACKUP_DIR);
        expect(Date.parse(latest.manifest.createdAt)).to.be.above(firstAnswer);
      }, MINUTE);
      await sleep(dice(6000));
      isKilled = true;
      const killedAt = Date.now();
      await Promise.all([killAndLoseAll(), writing]);

      env.DATA_DIR = await scratchFolder();
      const { code, stdout, stderr } = await runCli(['restore', env.BACKUP_DIR, '--json'], { env });
      expect(code, stderr).to.equal(0);
      const asOf = Date.parse(JSON.parse(stdout).createdAt);
      expect(asOf).to.be.above(Math.max(firstAnswer, killedAt - MINUTE));
      await start('login');
      await expectAllAnswered(asOf);
    }
  });
});
