import { pMapIterable } from 'p-map';
import {
  type Addition,
  friendshipToAdd,
  importMember,
  type Person,
  postToAdd,
  recordMatch,
} from '../../commands/import.ts';
import type { Identity } from '../../domain/accounts/member.ts';
import type { Visibility } from '../../domain/posts/post.ts';
import { Refusal } from '../../domain/refusal.ts';
import { SECOND } from '../../platform/clock.ts';
import { pause } from '../../platform/concurrency/background.ts';
import { isOutage, OperatorError } from '../../platform/errors.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { withProgress } from '../progress.ts';
import type { Run } from './check.ts';
import type { FileKind } from './rows.ts';

const MOST_RETRIES = 120;

/** What became of a file's good rows. */
export interface Tally {
  added: number;
  /** From an earlier run, from an earlier row, or made by the members themselves. */
  present: number;
  /** Of members who have closed their account here. */
  closed: number;
}

interface Staged {
  readonly line: number;
  readonly created_at: string | null;
  readonly closed: boolean;
}

interface Step<Row extends Staged> {
  readonly file: FileKind;
  /** Each thing once, oldest first. */
  readonly rows: Sql;
  readonly atOnce: number;
  prepare?(page: readonly Row[]): Promise<unknown>;
  toAdd(row: Row): Promise<Addition | undefined>;
}

const timeOf = ({ created_at }: Staged): Date | undefined => (created_at ? new Date(created_at) : undefined);

/** An hour's work should outlast an election, or a moment in which the read models are behind. */
async function retryingOutages<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  for (let retries = 0; ; retries++) {
    signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error) || retries === MOST_RETRIES) throw error;
      await pause(SECOND, signal);
    }
  }
}

async function runStep<Row extends Staged>(
  { staging, signal }: Run,
  step: Step<Row>,
  isDryRun: boolean,
): Promise<Tally> {
  const { file } = step;
  const total = await staging.count(step.rows);
  const tally = {
    added: 0,
    present: (await staging.count(raw(`select from import_${file}`))) - total,
    closed: 0,
  };

  async function* rows(): AsyncGenerator<Row> {
    for await (const page of staging.pages<Row>(step.rows)) {
      if (!isDryRun) await retryingOutages(signal, async () => step.prepare?.(page));
      yield* page;
    }
  }

  async function add(row: Row): Promise<keyof Tally> {
    if (row.closed) return 'closed';
    const addition = await retryingOutages(signal, () => step.toAdd(row));
    if (addition && !isDryRun) await retryingOutages(signal, addition);
    return addition ? 'added' : 'present';
  }

  if (total === 0) return tally;
  await withProgress(`Adding ${file}`, total, async (advance) => {
    for await (const outcome of pMapIterable(rows(), (row) => add(row).catch(naming(file, row)), {
      concurrency: step.atOnce,
    })) {
      tally[outcome]++;
      advance();
    }
  });
  return tally;
}

/** What the checks allowed is refused only if the site has changed since, and the next run's checks will see that. */
const naming =
  (file: FileKind, { line }: Staged) =>
  (error: unknown): never => {
    if (!(error instanceof Refusal)) throw error;
    throw new OperatorError(
      `Stopped at line ${line} of the ${file}. ${error.message} What came before it is imported.`,
    );
  };

/** A member with no date of their own joined when they first did something. */
const members = (run: Run): Step<Staged & Person & { identity: Identity }> => ({
  file: 'members',
  atOnce: 100,
  rows: sql`
    select line, identity, id, standing, "commandId", standing = 'closed' as closed, coalesce(created_at, first) as created_at
    from import_members join import_people using (email) left join (
      select email, min(created_at) as first from (
        select email, created_at from import_posts union all select email, created_at from import_friendships
        union all select friend_email, created_at from import_friendships) acts group by email) firsts using (email)
    order by created_at, line`,
  toAdd: async (row) =>
    row.standing === 'new' ? () => importMember(run, row, row.identity, timeOf(row)) : undefined,
});

const friendships = (run: Run): Step<Staged & { memberId: string; otherId: string }> => ({
  file: 'friendships',
  atOnce: 500,
  rows: sql`
    select * from (
      select distinct on (least(one.id, other.id), greatest(one.id, other.id))
        line, created_at, one.id as "memberId", other.id as "otherId", 'closed' in (one.standing, other.standing) as closed
      from import_friendships f join import_people one using (email) join import_people other on other.email = f.friend_email
      where one.id <> other.id
      order by least(one.id, other.id), greatest(one.id, other.id), created_at, line) pairs
    order by created_at, line`,
  toAdd: (row) => friendshipToAdd(run, { memberId: row.memberId, otherId: row.otherId }, timeOf(row)),
});

/** Of two rows for one post, the one with the narrower audience counts. */
const posts = (
  run: Run,
): Step<Staged & { authorId: string; caption: string; visibility: Visibility; created_at: string }> => ({
  file: 'posts',
  atOnce: 500,
  rows: sql`
    select distinct on (created_at, id, md5(text))
      line, created_at, id as "authorId", text as caption, coalesce(visibility, 'Friends') as visibility, standing = 'closed' as closed
    from import_posts join import_people using (email)
    order by created_at, id, md5(text), array_position('{OnlyMe,Friends,Public}', coalesce(visibility, 'Friends'))`,
  // Reading a page's keys together spares a write for each author whose key is no longer in memory.
  prepare: (page) => run.services.vault.keys.read(page.map(({ authorId }) => authorId)),
  toAdd: (row) => postToAdd(run, { ...row, createdAt: new Date(row.created_at) }),
});

async function recordMatches(run: Run): Promise<void> {
  const matched = sql`select * from import_people where standing = 'matched'`;
  for await (const page of run.staging.pages<Person & { email: string }>(matched))
    await Promise.all(
      page.map((person) => retryingOutages(run.signal, () => recordMatch(run, person, person.email))),
    );
}

/** Adds the staged rows that Kith lacks; or, in a dry run, only counts them. */
export async function load(run: Run, isDryRun: boolean): Promise<Record<FileKind, Tally>> {
  if (!isDryRun) await recordMatches(run);
  return {
    members: await runStep(run, members(run), isDryRun),
    friendships: await runStep(run, friendships(run), isDryRun),
    posts: await runStep(run, posts(run), isDryRun),
  };
}
