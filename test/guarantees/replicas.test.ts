import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'chai';
import { Cluster } from '../../src/platform/postgres/embedded/cluster.ts';
import { befriend, block, feed, idsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { runSql, scratchFolder } from '../support/postgres.ts';
import { TestService } from '../support/service.ts';

describe('with a streaming replica', () => {
  const kith = new TestService();
  let primary;
  let replica;

  before(async function () {
    this.timeout(120_000);
    const folders = [await scratchFolder(), await scratchFolder()];
    const clusterIn = (folder) => Cluster.in(folder, process.env.POSTGRES_BIN);
    primary = await clusterIn(folders[0]);
    await primary.start();
    const host = new URL(primary.url).searchParams.get('host');
    await runSql(primary.url, `alter system set primary_conninfo = 'host=${host} user=kith'`);
    await runSql(primary.url, 'alter system set fsync = off');
    await primary.stop();
    execFileSync('cp', ['-a', join(folders[0], 'postgres'), folders[1]]);
    execFileSync('cp', ['-p', 'PG_VERSION', 'standby.signal'], { cwd: join(folders[1], 'postgres/cluster') });
    replica = await clusterIn(folders[1]);
    await primary.start();
    await replica.start();
    await kith.create({ DATABASE_URL: primary.url, DATABASE_REPLICA_URLS: replica.url });
  });

  after(async () => {
    await kith.destroy();
    await Promise.allSettled([replica.stop(), primary.stop()]);
  });

  const untilReplicaAnswers = (member) =>
    eventually(async () => {
      const [{ now }] = await runSql(replica.url, 'select now()');
      await feed(member);
      const reads =
        "select from pg_stat_activity where application_name = 'kith' and query_start > $1 and query like '% as asker%'";
      expect(await runSql(replica.url, reads, [now])).not.to.have.length(0);
    });

  it('reads from it, yet shows every write, block and logout at once while it lags', async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    await befriend(ann, bob, cat);
    const old = await write(ann, 'Before');
    await untilReplicaAnswers(bob);

    await runSql(replica.url, 'select pg_wal_replay_pause()');
    await block(ann, bob);
    expect(await statusOf(bob.get(`/api/Post/${old.id}`))).to.equal(404);
    const fresh = await write(ann, 'After');
    expect(idsOf(await feed(cat, 'sort=recent'))).to.eql([fresh.id, old.id]);
    await dataOf(cat.post('/api/Authentication/logout', {}));
    expect(await statusOf(cat.get(`/api/Post/${old.id}`))).to.equal(401);
    expect(await runSql(replica.url, 'select from blocks')).to.have.length(0);

    await runSql(replica.url, 'select pg_wal_replay_resume()');
    await untilReplicaAnswers(bob);
    expect(await feed(bob)).to.eql([]);
  });

  it('goes on without it, and takes it back', async () => {
    const ann = await kith.member();
    const post = await write(ann);
    await untilReplicaAnswers(ann);
    await replica.stop();
    expect(idsOf(await feed(ann))).to.eql([post.id]);
    await replica.start();
    await untilReplicaAnswers(ann);
  });
});
