// The CPU cost of searching, as a multiple of that of reading one post. Needs Linux, for /proc.
// Usage: npx tsx bench/search.ts [POSTS]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import autocannon from 'autocannon';
import { definitionOf } from '../src/projections/engine/table.ts';
import { nameVector, SEGMENT_SIZE } from '../src/projections/search/lexemes.ts';
import { searchPosts } from '../src/projections/search/tables.ts';
import { type Client, dataOf } from '../test/support/client.ts';
import { eventually } from '../test/support/eventually.ts';
import { cleanUp } from '../test/support/postgres.ts';
import { TestService } from '../test/support/service.ts';

const POSTS = Number(process.argv[2] ?? 1_000_000);
const MEMBERS = 20_000;
const WORDS = 50_000;
const TAGS = 5000;
const TARGET = 20;
const ROUNDS = 3;
const MS_PER_TICK = 10;

const kith = new TestService();

/** Number k comes up about as often as 1/k, as words do. */
const zipf = (most: number): string => `floor(${most} ^ random())::int`;
const idOf = (kind: string, number: string): string => `md5('${kind}' || ${number})::uuid`;

async function loadMembers(viewerId: string): Promise<void> {
  const syllables = 'ma ri an to le na so el ka mi da vi ro sa ju li be ne ha yu'.split(' ');
  const nameOf = (number: number): string =>
    [1, 20, 400].map((place) => syllables[Math.floor(number / place) % 20]).join('');
  const people = Array.from({ length: MEMBERS }, (_, n) => {
    const name = `${nameOf(n % 200)} ${nameOf(n * 7)}`;
    return { n, name, words: nameVector(`${name} user${n}`) };
  });
  await kith.sql(
    `with given as (select ${idOf('member', 'n')} as id, * from json_to_recordset($1) as (n int, name text, words tsvector)),
      indexed as (insert into search_members (id, words, names) select id, words, '{}' from given),
      befriended as (insert into friendships (member_id, friend_id, created_at, ordinal)
        select $2, id, now(), n from given where n < 50),
      blocked as (insert into blocks (member_id, other_id, blocker_id, created_at, ordinal)
        select $2, id, $2, now(), n from given where n between 50 and 54)
    insert into members (id, ordinal, username, email, first_name, last_name, full_name, folded_name, created_at, last_active_at)
    select id, n, 'user' || n, '', '', '', name, lower(name), now(), now() from given`,
    [JSON.stringify(people), viewerId],
  );
}

/** Fifteen words a post, a tag on three posts in ten, and one post in five for friends only. */
async function loadPosts(): Promise<void> {
  const indexes = definitionOf(searchPosts).slice(1);
  const segment = `n / ${SEGMENT_SIZE}`;
  await kith.sql(`
    drop index search_posts_words_idx, search_posts_author_id_idx; set maintenance_work_mem = '256MB'; select setseed(0.5);
    create temporary table drafts as
      select n, ${idOf('post', 'n')} as id, ${idOf('member', `floor(random() * ${MEMBERS})`)} as author_id,
        array[${Array(15).fill(`'w' || ${zipf(WORDS)}`)}] as words,
        case when random() < 0.3 then array['tag' || ${zipf(TAGS)}] else '{}' end as tags,
        case when random() < 0.2 then 'Friends' else 'Public' end as visibility,
        now() - (${POSTS} - n) * interval '10 seconds' as created_at
      from generate_series(1, ${POSTS}) n;
    insert into posts (id, author_id, created_at, ordinal, revision, visibility, caption, hashtags, mentioned_ids, tagged_ids, media_ids)
      select id, author_id, created_at, n, 0, visibility, concat(array_to_string(words, ' '), ' #' || tags[1]), tags, '{}', '{}', '{}'
      from drafts;
    insert into search_posts (id, author_id, serial, revision, visibility, hashtags, words)
      select id, author_id, n, 0, visibility, tags, concat('''', ${segment}, ' *'' ', '''' || ${segment} || ' #' || tags[1] || ''' ', (
        select string_agg(concat('''', ${segment}, ' ', word, ''':', place), ' ')
        from unnest(tags || words) with ordinality each(word, place)))::tsvector
      from drafts;
    insert into post_tags (post_id, tag, used_at, ordinal, revision) select id, unnest(tags), created_at, n, 0 from drafts;
    insert into search_serials (name, serial) values ('search_posts', ${POSTS});
    ${indexes.join(';')}`);
  await kith.sql('vacuum analyze');
  await kith.sql('checkpoint');
}

/** The numbers in a process's status line, from its state on. */
const statOf = (pid: number): number[] =>
  (readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1] ?? '').split(' ').map(Number);

/** The time that a process has used, with that of its children who have ended. */
function ticksOf(pid: number): number {
  try {
    return statOf(pid)
      .slice(11, 15)
      .reduce((sum, ticks) => sum + ticks);
  } catch {
    return 0; // It has just ended, and is counted in its parent.
  }
}

/** Of the service, and of every process of Postgres, living or ended. */
async function cpuMs(servicePid: number): Promise<number> {
  const rows = await kith.sql('select pid from pg_stat_activity order by backend_start');
  const backends: number[] = rows.map(({ pid }: { pid: number }) => pid);
  const postmaster = Number(statOf(Number(backends[0]))[1]);
  return [servicePid, ...backends, postmaster].reduce((sum, pid) => sum + ticksOf(pid), 0) * MS_PER_TICK;
}

async function cpuMsPerRequest(
  servicePid: number,
  token: string,
  paths: string[],
  amount: number,
): Promise<number> {
  const before = await cpuMs(servicePid);
  const { non2xx, errors } = await autocannon({
    url: kith.url,
    amount,
    connections: 32,
    timeout: 60,
    sampleInt: 50,
    headers: { authorization: `Bearer ${token}` },
    requests: paths.map((path) => ({ path })),
  });
  if (non2xx + errors > 0) throw new Error(`${non2xx + errors} requests for ${paths[0]} failed.`);
  return ((await cpuMs(servicePid)) - before) / amount;
}

const SEARCHES = {
  'Posts: a word in 6 of 10 posts': '/api/Search/posts?q=w1',
  'Posts: two common words': '/api/Search/posts?q=w1+w2',
  'Posts: a word in 1 of 70': '/api/Search/posts?q=w100',
  'Posts: a word in 1 of 700': '/api/Search/posts?q=w1000',
  'Posts: a word in 1 of 30,000': '/api/Search/posts?q=w40000',
  'Posts: two words that seldom meet': '/api/Search/posts?q=w30+w400',
  'Members: a begun name': '/api/Search/users?q=ma',
  'Members: a typo': '/api/Search/users?q=mairma',
  'Hashtags: a beginning that all share': '/api/Search/hashtags?q=ta',
  'Everything: a common word': '/api/Search?q=w1',
  'Everything: a rare word': '/api/Search?q=w40000',
  'Autocomplete: a name': '/api/Search/autocomplete?q=m',
  'Autocomplete: a tag': '/api/Search/autocomplete?q=t',
};

const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

async function measure(servicePid: number, viewer: Client): Promise<void> {
  const posts = await kith.sql(`select id from posts where visibility = 'Public'
    and author_id not in (select other_id from blocks) order by id limit 200`);
  const reads = posts.map(({ id }: { id: string }) => `/api/Post/${id}`);
  const cost = async (paths: string[], amount: number): Promise<number> => {
    const rounds: number[] = [];
    for (let round = 0; round <= ROUNDS; round++)
      rounds.push(await cpuMsPerRequest(servicePid, viewer.token, paths, amount));
    return median(rounds.slice(1));
  };
  const onePost = await cost(reads, 4000);
  console.log(`${POSTS} posts. Reading one costs ${onePost.toFixed(2)} ms of CPU.`);
  async function report(name: string, path: string): Promise<void> {
    const { body } = await viewer.get(path);
    const found = body.pagination?.total ?? Object.values(body.data).flat().length;
    if (found === 0) throw new Error(`Nothing was found at ${path}.`);
    const ms = await cost([path], 64);
    const ratio = ms / onePost;
    if (ratio >= TARGET) process.exitCode = 1;
    console.log(
      `${ratio < TARGET ? 'ok  ' : 'MISS'} ${name} (${found} found): ${ms.toFixed(1)} ms, ${ratio.toFixed(1)} times`,
    );
  }
  for (const [name, path] of Object.entries(SEARCHES)) await report(name, path);
  await kith.sql(`update checkpoints set event_count = event_count - 1 where name = 'search'`);
  await report('Posts: a word in 6 of 10, with the index behind the core', '/api/Search/posts?q=w1');
  await report('Posts: a word in 1 of 700, with the index behind the core', '/api/Search/posts?q=w1000');
}

try {
  await kith.create();
  const viewer = await kith.member('viewer');
  await kith.settled().finally(() => kith.kith.stop());
  await loadMembers(viewer.id);
  await loadPosts();
  // In a process of its own, so that the cost of asking is not counted.
  const service = spawn(process.execPath, ['--import', 'tsx/esm', 'src/cli/main.ts', 'serve'], {
    env: { ...process.env, ...kith.env },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(service, 'exit');
  try {
    await eventually(() => dataOf(viewer.get('/api/health')), 120_000);
    await measure(Number(service.pid), viewer);
  } finally {
    service.kill();
    await exited;
  }
} finally {
  await cleanUp();
}
