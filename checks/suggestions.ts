// Hides a tenth of a real graph's friendships and measures how many the suggestions find again.
// Usage: npx tsx checks/suggestions.ts FOLDER
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Edge, readEdgeList } from '../src/cli/seed/edge-list.ts';
import { sql } from '../src/platform/postgres/database.ts';
import { DISCOUNTS, listSuggestions } from '../src/projections/friendships/suggestion-queries.ts';
import { cleanUp } from '../test/support/postgres.ts';
import { TestService } from '../test/support/service.ts';

const folder = process.argv[2];
if (!folder) {
  console.error('Usage: npx tsx checks/suggestions.ts FOLDER (which holds graph/socfb-Reed98.edges)');
  process.exit(2);
}

const CHOOSING_SEED = 1;
const REPORTING_SEED = 2;
const SHOWN = 20;

type Friends = Map<number, Set<number>>;
type Suggest = (member: number) => number[] | Promise<number[]>;
type Discounts = Record<keyof typeof DISCOUNTS, number>;

const graph = readEdgeList(readFileSync(join(folder, 'graph', 'socfb-Reed98.edges'), 'utf8'));

function friendsIn(edges: readonly Edge[]): Friends {
  const friends: Friends = new Map();
  for (const [a, b] of edges) {
    friends.set(a, (friends.get(a) ?? new Set<number>()).add(b));
    friends.set(b, (friends.get(b) ?? new Set<number>()).add(a));
  }
  return friends;
}

function split(seed: number): { hidden: Friends; known: Friends } {
  const shuffled = graph.friendships
    .map((edge) => ({
      edge,
      lot: createHash('sha256')
        .update(`${seed} ${edge.join(' ')}`)
        .digest('hex'),
    }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ edge }) => edge);
  const tenth = Math.round(shuffled.length / 10);
  return { hidden: friendsIn(shuffled.slice(0, tenth)), known: friendsIn(shuffled.slice(tenth)) };
}

/** With no discounts, this is plain counting of mutual friends. */
function inMemory(known: Friends, { mutualFriend, candidate }: Discounts): Suggest {
  const of = (member: number): Set<number> => known.get(member) ?? new Set();
  return (member) => {
    const sums = new Map<number, number>();
    for (const friend of of(member)) {
      const weight = of(friend).size ** -mutualFriend;
      for (const other of of(friend)) sums.set(other, (sums.get(other) ?? 0) + weight);
    }
    return [...sums]
      .filter(([other]) => other !== member && !of(member).has(other))
      .map(([other, sum]) => ({ other, score: sum * of(other).size ** -candidate }))
      .sort((a, b) => b.score - a.score || b.other - a.other)
      .slice(0, SHOWN)
      .map(({ other }) => other);
  };
}

async function throughPostgres({ services: { db } }: TestService, known: Friends): Promise<Suggest> {
  const idOf = (member: number): string => `00000000-0000-4000-8000-${String(member).padStart(12, '0')}`;
  const ties = [...known].flatMap(([a, friends]) => [...friends].map((b) => ({ a: idOf(a), b: idOf(b) })));
  await db.query(sql`
    insert into members (id, ordinal, username, email, first_name, last_name, full_name, folded_name, created_at, last_active_at)
    select id, n, n, '', '', '', '', '', now(), now()
    from unnest(${graph.members.map(idOf)}::uuid[], ${graph.members}::int[]) given(id, n)`);
  await db.query(sql`
    insert into friendships (member_id, friend_id, created_at, ordinal)
    select a, b, now(), row_number() over () from json_to_recordset(${JSON.stringify(ties)}) as (a uuid, b uuid)`);
  await db.query(sql`
    insert into graph_totals (member_id, friends) select member_id, count(*) from friendships group by member_id;
    analyze members, friendships, graph_totals`);
  return async (member) => {
    const view = { db, viewerId: idOf(member), now: new Date() };
    const { items } = await listSuggestions(view, {
      offset: 0,
      limit: SHOWN,
      sortBy: 'relevance',
      sortOrder: 'desc',
    });
    return items.map(({ ordinal }) => ordinal);
  };
}

/** For each member who has hidden friends, the share of them that is suggested. */
async function recalls(hidden: Friends, suggest: Suggest): Promise<number[]> {
  const shares: number[] = [];
  for (const [member, friends] of hidden)
    shares.push((await suggest(member)).filter((other) => friends.has(other)).length / friends.size);
  return shares;
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const percent = (share: number): string => (share * 100).toFixed(1);

async function choose(): Promise<Discounts> {
  const { hidden, known } = split(CHOOSING_SEED);
  let best = { recall: 0, mutualFriend: 0, candidate: 0 };
  for (const mutualFriend of [0.5, 0.75, 1, 1.25]) {
    for (const candidate of [0, 0.15, 0.25, 0.35, 0.5]) {
      const recall = mean(await recalls(hidden, inMemory(known, { mutualFriend, candidate })));
      if (recall > best.recall) best = { recall, mutualFriend, candidate };
    }
  }
  return best;
}

const results: boolean[] = [];

function check(passed: boolean, description: string): void {
  results.push(passed);
  console.log(`${passed ? 'ok  ' : 'FAIL'} ${description}`);
}

const best = await choose();
check(
  best.mutualFriend === DISCOUNTS.mutualFriend && best.candidate === DISCOUNTS.candidate,
  `seed ${CHOOSING_SEED} chooses the powers in use: ${best.mutualFriend} and ${best.candidate}`,
);

const kith = new TestService();
try {
  await kith.create();
  const { hidden, known } = split(REPORTING_SEED);
  const ours = await recalls(hidden, await throughPostgres(kith, known));
  const plain = await recalls(hidden, inMemory(known, { mutualFriend: 0, candidate: 0 }));
  const gains = ours.map((share, at) => share - (plain[at] ?? 0));
  const gain = mean(gains);
  const margin = 1.96 * Math.sqrt(mean(gains.map((each) => (each - gain) ** 2)) / (gains.length - 1));
  check(
    gain > margin,
    `seed ${REPORTING_SEED}, ${ours.length} members: recall at ${SHOWN} is ${percent(mean(ours))}%, against ` +
      `${percent(mean(plain))}% by counting mutual friends; a gain of ${percent(gain)} ± ${percent(margin)} points`,
  );
} finally {
  if (kith.kith) await kith.destroy();
  await cleanUp();
}

const failed = results.filter((passed) => !passed).length;
console.log(`${results.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
