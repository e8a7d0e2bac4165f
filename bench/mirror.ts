// What an update of the mirror costs, on a site and on one ten times its size: npx tsx bench/mirror.ts
import { execFileSync } from 'node:child_process';
import { chmod, mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startKith } from '../src/app.ts';
import { updateMirror } from '../src/operations/backups/mirror/update.ts';
import { newKey } from '../src/platform/crypto/cipher.ts';
import { createLogger } from '../src/platform/logger.ts';
import { publicUrl, readSettings } from '../src/platform/settings.ts';
import { rotateMasterKey } from '../src/vault/rotation.ts';

const PASSWORD = 'a sample password';
const ROUNDS = 5;
const POSTS_A_ROUND = 100;

const median = (values: number[]): number =>
  Math.round(values.sort((a, b) => a - b)[values.length >> 1] ?? 0);

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return Math.round(performance.now() - started);
}

async function sizesIn(folder: string): Promise<Map<string, number>> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.includes('.'));
  return new Map(
    await Promise.all(names.map(async (name) => [name, (await stat(join(folder, name))).size] as const)),
  );
}

/** Parts are new or appended to. The indexes are written whole. */
function kilobytesWritten(before: Map<string, number>, after: Map<string, number>): number {
  const grown = [...after].map(
    ([name, size]) => size - (name.endsWith('.json') ? 0 : (before.get(name) ?? 0)),
  );
  return grown.reduce((sum, bytes) => sum + bytes, 0) / 1000;
}

async function measure(root: string, members: number): Promise<object> {
  const env = { DATA_DIR: join(root, `data-${members}`), PORT: '0', RATE_LIMIT_USER: '100000' };
  const [graph, folder] = [join(root, 'graph.csv'), join(root, `backups-${members}`)];
  await writeFile(graph, Array.from({ length: members - 1 }, (_, n) => `${n + 1},${n + 2}\n`).join(''));
  const seed = ['seed', '--graph', graph, '--posts', String(members * 10), '--password', PASSWORD];
  execFileSync(process.execPath, ['dist/cli/main.js', ...seed], {
    env: { ...process.env, ...env },
    stdio: 'ignore',
  });

  const { services, stop } = await startKith({
    settings: readSettings(env),
    logger: createLogger('warn'),
    roles: ['api', 'projector'],
  });
  try {
    const post = (path: string, body: object, headers = {}): Promise<Response> =>
      fetch(`${publicUrl(services.settings)}/api/${path}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body),
      });
    const login = await post('Authentication/login', { email: 'user1@example.com', password: PASSWORD });
    const { token, user } = ((await login.json()) as { data: { token: string; user: { id: string } } }).data;
    const update = (): Promise<void> => updateMirror(services, folder, services.clock);
    const firstCopyMs = await timed(update);
    const [idle, busy, written]: [number[], number[], number[]] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      idle.push(await timed(update));
      for (let n = 0; n < POSTS_A_ROUND; n++) {
        const { ok } = await post(
          `Post/users/${user.id}`,
          { caption: `Post ${n}` },
          { authorization: `Bearer ${token}` },
        );
        if (!ok) throw new Error('A post was refused.');
      }
      const before = await sizesIn(folder);
      busy.push(await timed(update));
      written.push(kilobytesWritten(before, await sizesIn(folder)));
    }
    return {
      members,
      events: Number(await services.store.head()),
      firstCopyMs,
      idleMs: median(idle),
      updateMs: median(busy),
      updateKB: median(written),
      rotationMs: await timed(() => rotateMasterKey(services.vault, newKey(), new AbortController().signal)),
    };
  } finally {
    await stop();
  }
}

const root = await mkdtemp(join(tmpdir(), 'kith-bench-'));
try {
  await chmod(root, 0o711);
  console.table([await measure(root, 200), await measure(root, 2000)]);
} finally {
  await rm(root, { recursive: true, force: true });
}
