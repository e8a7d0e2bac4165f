import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { Destination } from '../../src/cli/events/outputs.ts';
import { ndjsonFormatter } from '../../src/cli/events/text.ts';
import { closeAccount } from '../../src/commands/accounts/closure.ts';
import { createAccount } from '../../src/commands/accounts/members.ts';
import { backdated, newCommand } from '../../src/commands/engine/command.ts';
import {
  answerFriendRequest,
  sendFriendRequest,
  unfriend,
} from '../../src/commands/friendships/relationships.ts';
import { addComment } from '../../src/commands/posts/comments.ts';
import { createPost, deletePost } from '../../src/commands/posts/posts.ts';
import { completeNames } from '../../src/domain/accounts/member.ts';
import { eventSchemas } from '../../src/domain/events.ts';
import { carryOut } from '../../src/platform/disk/moves.ts';
import { runCli } from '../support/cli.ts';
import { duckDb } from '../support/duckdb.ts';
import { scratchFolder } from '../support/postgres.ts';
import { useService } from '../support/service.ts';

const textOf = (path) => readFile(new URL(path, import.meta.url), 'utf8');

describe('every type of event, in DuckDB', () => {
  let samples;
  before(async () => {
    const golden = (await textOf('../eventstore/golden.ndjson'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const newest = golden.filter(
      ({ stored }) => stored.metadata.version === eventSchemas[stored.type].version,
    );
    samples = newest.map(({ stored: { id, type, metadata }, reading }, revision) => ({
      id,
      stream: 'sample',
      revision,
      position: String(revision),
      type,
      time: metadata.time,
      data: reading.data ?? reading,
      metadata: { version: 1, commandId: id, actorId: id, requestId: 'late' },
    }));
  });

  it('loads from a long NDJSON file with no options, though its fields first come late', async () => {
    const folder = await scratchFolder();
    const [{ id, ...first }] = samples;
    const plain = {
      id,
      ...first,
      type: 'MemberSeen',
      data: { memberId: id },
      metadata: { version: 1, commandId: id },
    };
    const events = [...Array(25_000).fill(plain), ...samples].map((event, index) => ({
      ...event,
      position: String(index + 1),
    }));
    // As a file grows that is resumed every night.
    let text = '';
    for (let start = 0; start < events.length; start += 900)
      text += ndjsonFormatter(16, Buffer.byteLength(text))(events.slice(start, start + 900));
    await writeFile(join(folder, 'log.ndjson'), text);

    const [found] = await duckDb(
      folder,
      `create table log as from 'log.ndjson';
      select count(*)::int as events, max(position)::int as last, count(metadata ->> 'requestId')::int as requested,
        max(data ->> 'caption') filter (type = 'PostCreated') as caption from log`,
    );
    const { caption } = samples.find(({ type }) => type === 'PostCreated').data;
    expect(found).to.deep.equal({
      events: events.length,
      last: events.length,
      requested: samples.length,
      caption,
    });
  });

  it('comes back from Parquet as it went in, in typed columns', async () => {
    const folder = await scratchFolder();
    const output = await new Destination(folder, 'parquet').open({
      format: 'parquet',
      isResumed: false,
      digits: 16,
    });
    await output.write(samples, []);
    await carryOut(await output.finish());

    const selections = samples.map(
      ({ type }) => `select to_json(t) as row, revision from '${type}/*.parquet' t`,
    );
    const rows = await duckDb(
      folder,
      `set timezone = 'UTC'; ${selections.join(' union all ')} order by revision`,
    );
    const withIsoTimes = (_name, value) =>
      /^\d{4}-\d\d-\d\d [\d:.]+\+00$/.test(value) ? new Date(value).toISOString() : value;
    expect(rows).to.have.length(Object.keys(eventSchemas).length);
    for (const [index, { type, id, time, data }] of samples.entries()) {
      const row = JSON.parse(rows[index].row, withIsoTimes);
      expect(row).to.include({ type, id, time, actorId: id, causeId: null });
      for (const [field, value] of Object.entries(data))
        expect(row[`data_${field}`] ?? row[field], `${type}.${field}`).to.deep.equal(value);
    }
    const columns = await duckDb(folder, `describe from 'PostCreated/*.parquet'`);
    expect(Object.fromEntries(columns.map((column) => [column.column_name, column.column_type]))).to.include({
      revision: 'BIGINT',
      time: 'TIMESTAMP WITH TIME ZONE',
      authorId: 'UUID',
      taggedIds: 'UUID[]',
      held: 'BOOLEAN',
      hashtags: 'VARCHAR[]',
    });
  });
});

describe("the analysts' recipes", () => {
  const kith = useService();
  const as = (memberId, time) => backdated(newCommand(kith.services, memberId), new Date(time));
  const post = (memberId, time, caption, visibility = 'Public') =>
    createPost(as(memberId, time), { caption, visibility, taggedUserIds: [] });
  const joining = (username, time) =>
    createAccount(as(undefined, time), {
      username,
      email: `${username}@example.com`,
      ...completeNames({ fullName: username }),
    });
  async function befriend(one, other, time) {
    const { friendshipId } = await sendFriendRequest(as(one, time), other);
    await answerFriendRequest(as(other, time), friendshipId, 'accept');
  }
  let page, ann, bob, cyd, deleted, comment;

  async function runExport() {
    await kith.settled();
    const [, command] = /```sh\nkith (.*)/.exec(page);
    const { code, stderr } = await runCli([...command.split(' '), '--personal'], { env: kith.env });
    expect(code, stderr).to.equal(0);
  }

  async function recipe(title) {
    const [setUp, query] = [page, page.split(`## ${title}`)[1]].map(
      (text) => /```sql\n(.*?)```/s.exec(text)[1],
    );
    return (await duckDb(kith.env.DATA_DIR, setUp + query)).map(Object.values);
  }

  before(async () => {
    page = await textOf('../../docs/analysts/recipes.md');
    [ann, bob, cyd] = [
      await joining('ann', '2025-01-05'),
      await joining('bob', '2025-01-31T23:00Z'),
      await joining('cyd', '2025-02-02'),
    ];
    await befriend(ann, bob, '2025-02-03');
    await befriend(ann, cyd, '2025-02-04');
    await post(ann, '2025-02-10T23:00Z', 'Kept');
    deleted = await post(ann, '2025-02-10', 'Deleted');
    await post(cyd, '2025-02-10', 'By one who left', 'Friends');
    await addComment(as(bob, '2025-02-11'), { postId: deleted, content: 'Goes with its post' });
    [comment] = await kith.sql('select id from kith_read.comments');
    await runExport();

    await unfriend(as(ann, '2025-02-20'), bob);
    await befriend(bob, ann, '2025-03-02');
    await deletePost(as(ann, '2025-03-03'), deleted);
    await post(ann, '2025-04-01', 'Later', 'OnlyMe');
    await closeAccount(as(undefined, '2025-04-02'), cyd);
    await runExport();
  });

  it('give retention by cohort', async () => {
    expect(await recipe('Retention by cohort')).to.deep.equal([
      ['2025-01-01', '2', '0', 1],
      ['2025-01-01', '2', '1', 1],
      ['2025-01-01', '2', '2', 1],
      ['2025-01-01', '2', '3', 0.5],
      ['2025-02-01', '1', '0', 1],
    ]);
  });

  it('give posts a day by visibility', async () => {
    expect(await recipe('Posts a day by visibility')).to.deep.equal([
      ['2025-02-10', 'Friends', '1'],
      ['2025-02-10', 'Public', '2'],
      ['2025-04-01', 'OnlyMe', '1'],
    ]);
  });

  it('give the network on a day', async () => {
    expect(await recipe('The network on a given day')).to.deep.equal([[...[ann, cyd].sort(), '2025-02-04']]);
  });

  it('honour erasure, also of what went along with something else', async () => {
    expect(await recipe('Honouring erasure')).to.deep.equal([['Kept'], ['Later']]);
    const erased = await duckDb(kith.env.DATA_DIR, `select id, kind, type from 'log/erasures.csv'`);
    expect(erased).to.deep.include.members([
      { id: cyd, kind: 'member', type: 'AccountClosed' },
      { id: comment.id, kind: 'item', type: 'PostDeleted' },
    ]);
    const { stdout } = await runCli(['events', 'export', '--erasures', '--type', 'PostCreated'], {
      env: kith.env,
    });
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).id),
    ).to.deep.equal(erased.map(({ id }) => id));
  });
});
