import { stat } from 'node:fs/promises';
import pMap from 'p-map';
import { type Importer, identify, type Person } from '../../commands/import.ts';
import { Refusal } from '../../domain/refusal.ts';
import { unlessMissing } from '../../platform/disk/files.ts';
import { OperatorError } from '../../platform/errors.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { holderOf } from '../../vault/claims.ts';
import { withProgress, withStages } from '../progress.ts';
import { readCsv, type Source } from './csv.ts';
import { type FileKind, READERS, type RowRules } from './rows.ts';
import { PAGE_SIZE, type Staging } from './staging.ts';

// Each check moves the rows that fail it to `import_faults`, so that only good rows stay in staging.

export interface Run extends Importer {
  readonly staging: Staging;
  readonly signal: AbortSignal;
}

export interface Fault {
  readonly file: FileKind;
  readonly line: number;
  readonly cause: string;
}

const LOOKUPS_AT_ONCE = 100;

/** Checks each row by itself. */
export async function stageFile(
  { staging, signal }: Run,
  file: FileKind,
  source: Source,
  rules: RowRules,
): Promise<void> {
  const found = await unlessMissing(stat(source.path));
  if (found && !found.isFile())
    throw new OperatorError(`${source.path} must be a file, not a folder or a pipe.`);
  const reader = READERS[file](rules);
  const rows: object[] = [];
  const faults: Fault[] = [];
  async function flush(): Promise<void> {
    signal.throwIfAborted();
    await staging.insert(file, rows.splice(0));
    await staging.insert('faults', faults.splice(0));
  }

  await withStages(async (show) => {
    const onRead = (bytes: number): void =>
      show({ stage: `Reading ${file}`, percent: Math.floor((100 * bytes) / (found?.size ?? 1)) });
    for await (const { line, cells, fault } of readCsv(source, reader, onRead)) {
      try {
        if (fault) faults.push({ file, line, cause: fault });
        else rows.push({ line, ...(await reader.read(cells)) });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        faults.push({ file, line, cause: error.message.toWellFormed() });
      }
      if (rows.length + faults.length >= PAGE_SIZE) await flush();
    }
  });
  await flush();
  await staging.query(raw(`analyze import_${file}`));
}

/** `bad` gives lines and their causes. */
async function reject({ staging, signal }: Run, file: FileKind, bad: Sql): Promise<void> {
  signal.throwIfAborted();
  await staging.query(sql`
    with bad as (select distinct on (line) * from (${bad}) found (line, cause) order by line, cause),
      removed as (delete from ${raw(`import_${file}`)} where line in (select line from bad))
    insert into import_faults select ${file}, line, cause from bad`);
}

/** A row that repeats an earlier one's email and username is dropped. One that repeats only one of them is bad. */
async function rejectRepeatedMembers(run: Run): Promise<void> {
  await run.staging.query(sql`
    delete from import_members later using (select email, username, min(line) as line from import_members group by 1, 2) first
    where (later.email, later.username) = (first.email, first.username) and later.line > first.line`);
  for (const column of ['email', 'username']) {
    await reject(
      run,
      'members',
      sql`
      select line, format('%s: Line %s has the same one.', ${column}::text, first)
      from (select line, min(line) over (partition by ${raw(column)}) as first from import_members) numbered
      where line > first`,
    );
  }
}

const EMAILS = sql`
  select email, username from (
    select email from import_members union select email from import_posts
    union select email from import_friendships union select friend_email from import_friendships) named
  left join import_members using (email)`;

interface Named {
  readonly email: string;
  /** Null if the members' file has no good row for them. */
  readonly username: string | null;
}

async function personOf(
  run: Run,
  { email, username }: Named,
): Promise<Omit<Person, 'standing'> & { email: string; standing: string }> {
  const person = { ...(await identify(run, email)), email };
  if (person.standing !== 'new') return person;
  if (!username) return { ...person, standing: 'unlisted' };
  const holder = await holderOf(run.services.vault, { kind: 'username', value: username });
  return holder && holder.memberId !== person.id ? { ...person, standing: 'name taken' } : person;
}

async function identifyPeople(run: Run): Promise<void> {
  const { staging, signal } = run;
  await withProgress('Checking', await staging.count(EMAILS), async (advance) => {
    for await (const page of staging.pages<Named>(EMAILS)) {
      const look = (named: Named): Promise<object> => personOf(run, named).finally(advance);
      await staging.insert('people', await pMap(page, look, { concurrency: LOOKUPS_AT_ONCE, signal }));
    }
  });
  await staging.query(sql`analyze import_people`);
}

function rejectStrangers(run: Run, file: FileKind, column: string): Promise<void> {
  const nameTaken = file === 'members' ? sql`'username: Another member has it already.'` : sql`null`;
  return reject(
    run,
    file,
    sql`
    select line, coalesce(case when standing = 'name taken' then ${nameTaken} end,
      format('%s: %s %s', ${column}::text, to_json(person.email), case standing
        when 'unproven' then 'has an account here, which may be someone else''s until it verifies that email.'
        else 'has no account here, and no good row among the members.' end))
    from ${raw(`import_${file}`)} given join import_people person on person.email = given.${raw(column)}
    where standing in ('unlisted', 'name taken', 'unproven')`,
  );
}

function rejectExcessFriends(run: Run): Promise<void> {
  const most = run.services.settings.MAX_FRIENDS;
  return reject(
    run,
    'friendships',
    sql`
    select line, format('%s would have more than the limit of %s friends.', to_json(email), ${most}::int) from (
      select line, email, dense_rank() over (partition by email order by first) as place from (
        select line, side.email, min(line) over (partition by side.email, side.other) as first
        from import_friendships f, lateral (values (f.email, f.friend_email), (f.friend_email, f.email)) side (email, other)) sides
    ) ranked where place > ${most}`,
  );
}

/** Checks the rows against each other, and against the members that Kith has. */
export async function checkTogether(run: Run): Promise<void> {
  await rejectRepeatedMembers(run);
  await identifyPeople(run);
  await rejectStrangers(run, 'members', 'email');
  await rejectStrangers(run, 'friendships', 'email');
  await rejectStrangers(run, 'friendships', 'friend_email');
  await rejectStrangers(run, 'posts', 'email');
  await rejectExcessFriends(run);
}

export async function* faultsOf({ staging }: Run): AsyncGenerator<Fault> {
  const faults = sql`select * from import_faults order by file <> 'members', file, line`;
  for await (const page of staging.pages<Fault>(faults)) yield* page;
}
