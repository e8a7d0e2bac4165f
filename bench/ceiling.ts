import { setTimeout as rest } from 'node:timers/promises';
import pg from 'pg';
import { useEmbeddedPostgres } from '../src/platform/postgres/embedded/index.ts';
import { runSql, scratchFolder, silentLogger } from '../test/support/postgres.ts';
import { runLoad } from './load.ts';
import { like, newPost, rotating } from './operations.ts';
import { startServer } from './processes.ts';
import { CAPTION, inBulk, LIMITS, times } from './world.ts';

// It uses only HTTP and the checkpoints table, so that it can measure another release too.

const MEMBERS = 50;
const POSTS_EACH = 60;
/** With fewer, the service waits for its callers. */
const CONNECTIONS = 256;

async function call(url, path, body, token) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path} answered ${await response.text()}`);
  return (await response.json()).data;
}

/** Nine likes to each new post, which is how the two come on a real site. */
async function writeFor(seconds, { url, pid }) {
  const members = await inBulk(times(MEMBERS, String), async (number) => {
    const identity = { email: `m${number}@example.com`, username: `member${number}`, fullName: 'A Member' };
    const { token, user } = await call(url, '/api/Authentication/register', {
      ...identity,
      password: 'not much of a secret',
    });
    return { id: user.id, token };
  });
  const posts = await inBulk(times(POSTS_EACH, () => members).flat(), ({ id, token }) =>
    call(url, `/api/Post/users/${id}`, { caption: CAPTION }, token),
  );
  let turn = 0;
  const nextLike = like(() => ({
    post: posts[turn % posts.length],
    member: members[Math.floor(turn++ / posts.length)],
  }));
  const nextKind = rotating([newPost({ members }), ...Array(9).fill(nextLike)]);
  const load = () => runLoad({ url, pids: [pid] }, () => nextKind()(), seconds, CONNECTIONS);
  await load();
  return (await load()).perSecond;
}

/** Gives the writes a second that the whole service takes here, and those that its core projector alone applies. */
export async function ceiling(program, seconds) {
  const DATA_DIR = await scratchFolder();
  const { url, stop } = await useEmbeddedPostgres(
    { DATA_DIR, POSTGRES_BIN: process.env.POSTGRES_BIN },
    silentLogger,
  );
  const env = { ...LIMITS, NEWCOMER_HOURS: '0', DATA_DIR, DATABASE_URL: url };
  const only = async (text) => Object.values((await runSql(url, text))[0])[0];
  try {
    const server = await startServer([program, 'serve'], env, '/api/health');
    const answered = await writeFor(seconds, server).finally(server.stop);

    const writes = Number(
      await only("select count(*) from events where type in ('PostCreated', 'ReactionAdded')"),
    );
    const head = Number(await only('select position from log_head'));
    await runSql(
      url,
      `truncate ${await only("select array_to_string(tables, ',') from checkpoints where name = 'core'")}`,
    );
    await runSql(url, "update checkpoints set position = 0, event_count = 0 where name = 'core'");
    // The trailing projections stay at the head, and so have nothing to do.
    const catchingUp = startServer([program, 'serve', '--roles', 'api,projector'], env, '/api/health');
    const watcher = new pg.Client({ connectionString: url });
    await watcher.connect();
    async function timeOfReaching(position) {
      const reached = "select from kith_read.checkpoints where name = 'core' and position >= $1";
      while ((await watcher.query(reached, [position])).rowCount === 0) await rest(10);
      return performance.now();
    }
    const [started, ended] = [await timeOfReaching(1), await timeOfReaching(head)];
    await Promise.all([watcher.end(), (await catchingUp).stop()]);
    return { answered, applied: writes / ((ended - started) / 1000) };
  } finally {
    await stop();
  }
}
