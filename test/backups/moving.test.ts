import { randomBytes } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect } from 'chai';
import { catchUp } from '../../src/cli/catch-up.ts';
import { reactors } from '../../src/jobs/index.ts';
import { MINUTE } from '../../src/platform/clock.ts';
import { enqueue, job } from '../../src/platform/queue/queue.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { befriend, comment, feed, idsOf, like, notificationsOf, write } from '../support/actions.ts';
import { runCli } from '../support/cli.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { rejection } from '../support/eventually.ts';
import { silentLogger } from '../support/postgres.ts';
import { backupOf, logOf, MASTER_KEY, newPath, restoreInto, useSource, withStoresOf } from './support.ts';

for (const eventStoreDb of [false, true]) {
  const [from, to] = eventStoreDb ? ['EventStoreDB', 'Postgres'] : ['Postgres', 'EventStoreDB'];

  describe(`a backup from ${from}, restored onto ${to}`, () => {
    const { kith, newTarget, putFile } = useSource({ eventStoreDb });
    const otherStore = { eventStoreDb: !eventStoreDb };

    it('keeps the log in order, the screens and the files, and ends every session', async () => {
      const [author, friend] = await kith.members('author', 'friend');
      await befriend(author, friend);
      const post = await write(author, 'Grüße 👋 #moving', { visibility: 'Friends' });
      await comment(friend, post);
      await like(friend, post);
      const files = {
        empty: Buffer.alloc(0),
        small: randomBytes(700),
        ['l'.repeat(150)]: randomBytes(3_000_000),
      };
      for (const [key, bytes] of Object.entries(files)) await putFile(key, bytes);
      await kith.settled();

      const path = await newPath();
      const made = await runCli(['backup', path, '--json'], { env: kith.env });
      const log = await logOf(kith.services.store);
      expect(made.code, made.stderr).to.equal(0);
      expect(JSON.parse(made.stdout).counts).to.include({ events: log.length, media: 3 });
      expect((await stat(path)).mode & 0o777).to.equal(0o600);
      expect(await readdir(dirname(path))).to.deep.equal(['kith.tar']);
      expect((await readFile(path)).includes(MASTER_KEY)).to.equal(false);

      const target = await newTarget(otherStore);
      const restored = await runCli(['restore', path], { env: target.env });
      expect(restored.code, restored.stderr).to.equal(0);
      await target.start();
      await target.settled();

      expect(await logOf(target.services.store)).to.deep.equal(log);
      for (const [key, bytes] of Object.entries(files)) {
        expect((await buffer((await target.services.blobs.read(key)).stream)).equals(bytes), key).to.equal(
          true,
        );
      }
      const { refreshToken } = author;
      expect(
        await statusOf(target.anonymous.post('/api/Authentication/refresh-token', { refreshToken })),
      ).to.equal(401);
      expect(await target.sql('select from vault_sessions')).to.be.empty;
      const [moved] = await feed(await target.logIn(friend));
      expect(moved).to.include({ id: post.id, caption: post.caption, userReaction: 'Like' });
      const returned = await target.logIn(author);
      expect(idsOf(await notificationsOf(returned))).to.deep.equal(idsOf(await notificationsOf(author)));
      await write(returned, 'It takes writes too');
    });

    it('is a whole beginning of the log, with every key, though writes go on', async () => {
      const writers = await kith.members('one', 'two', 'three');
      let isWriting = true;
      const writing = writers.map(async (writer) => {
        while (isWriting) {
          const post = await write(writer);
          await dataOf(writer.delete(`/api/Post/${(await write(writer)).id}`));
          await comment(writer, post);
        }
      });
      const before = await write(writers[0], 'Before the backup');
      const path = await backupOf(kith).finally(() => {
        isWriting = false;
      });
      await Promise.all(writing);

      const target = await newTarget(otherStore);
      await restoreInto(target, path);
      const restored = await withStoresOf(target, ({ store }) => logOf(store));
      expect(restored).to.deep.equal((await logOf(kith.services.store)).slice(0, restored.length));
      await target.start();
      await target.settled();
      expect(await dataOf((await target.logIn(writers[0])).get(`/api/Post/${before.id}`))).to.include({
        caption: 'Before the backup',
      });
    });

    it('finishes erasures and whatever else was pending, but sends nothing again', async () => {
      const [author, fan] = await kith.members('author', 'fan');
      const [post, doomed] = [await write(author), await write(author)];
      await like(fan, post);
      await kith.settled();
      await kith.restart({}, ['api', 'projector']);
      await kith.sql(
        "insert into reactor_checkpoints select 'probe', min(position) from reactor_checkpoints",
      );
      const late = await write(author);
      await dataOf(author.delete(`/api/Post/${doomed.id}`));
      await enqueue(kith.services.db, [
        job({ name: 'send-push' }, {}),
        job({ name: 'probe', series: 'slow', maxAttempts: 3 }, { id: post.id }, 60 * MINUTE),
      ]);
      const jobs = `select task_identifier as name, queue_name, job.max_attempts, payload, date_trunc('second', job.run_at) as at
        from graphile_worker.jobs job join graphile_worker._private_jobs using (id) where task_identifier in ('probe', 'send-push')`;
      const pending = await kith.sql(`${jobs} and task_identifier = 'probe'`);
      const path = await backupOf(kith);
      await kith.sql('delete from graphile_worker._private_jobs');
      await kith.restart();

      const target = await newTarget(otherStore);
      await restoreInto(target, path);
      const seen = [];
      reactors.push({
        name: 'probe',
        on: [
          {
            PostCreated({ data }, { enqueue }) {
              seen.push(data.postId);
              enqueue(job({ name: 'send-push' }, {}));
            },
          },
        ],
      });
      const options = { settings: readSettings(target.env), logger: silentLogger };
      await catchUp(options, new AbortController().signal).finally(() => reactors.pop());

      expect(seen).to.deep.equal([late.id]);
      expect(await target.sql(jobs)).to.deep.equal(pending);
      expect(await target.sql('select wrapped from vault_keys where id = $1', [doomed.id])).to.deep.equal([
        { wrapped: null },
      ]);
    });

    it('fills a service that was started and never used, under whatever key', async () => {
      const member = await kith.member();
      await kith.settled();
      const path = await backupOf(kith);
      const target = await newTarget({ ...otherStore, MASTER_KEY: undefined });
      await target.start();
      await target.settled();
      target.env.MASTER_KEY = MASTER_KEY;
      expect((await rejection(restoreInto(target, path))).message).to.include('Kith is running');
      await target.kith.stop();

      await restoreInto(target, path);
      await target.start();
      const [log, original] = [await logOf(target.services.store), await logOf(kith.services.store)];
      const ownEvents = otherStore.eventStoreDb ? 1 : 0;
      expect(log.slice(ownEvents)).to.deep.equal(original.slice(ownEvents));
      expect((await target.logIn(member)).id).to.equal(member.id);
    });

    it('does not start while a restore is unfinished, and goes on from there', async () => {
      const { store } = kith.services;
      const seen = (await logOf(store)).find(({ type }) => type === 'MemberSeen' || type === 'PostDeleted');
      const filler = Array.from({ length: 1100 }, () => ({ ...seen, id: crypto.randomUUID() }));
      await store.append('filler', -1, filler);
      await kith.settled();
      const path = await backupOf(kith);

      const target = await newTarget(otherStore);
      const interruption = new AbortController();
      const onProgress = ({ stage }) => stage === 'events' && interruption.abort(new Error('Interrupted.'));
      const error = await rejection(restoreInto(target, path, { onProgress, signal: interruption.signal }));
      expect(error.message).to.equal('Interrupted.');
      expect(await withStoresOf(target, ({ store }) => logOf(store))).to.have.length(1000);
      expect((await rejection(target.start())).message).to.include('run "kith restore" again');
      expect((await rejection(restoreInto(target, await backupOf(kith)))).message).to.include(
        'another archive',
      );

      await restoreInto(target, path);
      await target.start();
      expect(await logOf(target.services.store)).to.deep.equal(await logOf(store));
    });
  });
}
