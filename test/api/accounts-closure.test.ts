import { expect } from 'chai';
import sharp from 'sharp';
import { revokeRole } from '../../src/commands/accounts/roles.ts';
import { newCommand } from '../../src/commands/engine/command.ts';
import { eventSchemas } from '../../src/domain/events.ts';
import { rebuild } from '../../src/projections/engine/rebuild.ts';
import { groups } from '../../src/projections/index.ts';
import { befriend, block, comment, feed, follow, like, notificationsOf, write } from '../support/actions.ts';
import { startModel } from '../support/assistant.ts';
import { runCli } from '../support/cli.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { connect } from '../support/hubs.ts';
import { DERIVED, EXPORTED, markedMember, marksOf, OF_NO_MEMBER } from '../support/marked-member.ts';
import { marker, useService } from '../support/service.ts';
import { unzip } from '../support/zip.ts';

const close = (member, headers) =>
  member.post('/api/Authentication/close-account', { password: member.password }, headers);

describe('closing an account', () => {
  let model;
  const kith = useService(
    async () => {
      model = await startModel();
      return { AI_BASE_URL: model.url, AI_MODEL: 'test' };
    },
    { eachAlone: true },
  );
  after(() => model.stop());

  async function personalLog() {
    const { stdout } = await runCli(['events', 'export', '--personal'], { env: kith.env });
    return stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  /** The tables, of all schemas, that hold a mark. Bytes are searched as text too. */
  async function markedTables(word) {
    const tables = await kith.sql(
      `select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname !~ '^(pg_|information)'`,
    );
    const pattern = `${marksOf(word).source}|${Buffer.from(word).toString('hex')}`;
    const searches = tables.map(
      ({ name }) => `select '${name}' as name where exists (select from ${name} t where t::text ~* $1)`,
    );
    return (await kith.sql(searches.join(' union all '), [pattern])).map(({ name }) => name);
  }

  async function storedFiles() {
    const keys = [];
    for await (const { key } of kith.services.blobs.list()) keys.push(key);
    return keys;
  }

  describe('of a member who has written in every personal field', () => {
    const word = marker();
    let member;
    before(async () => {
      member = await markedMember(kith, word, model);
    });

    it('is tested on every personal field of every event type', async () => {
      const log = await personalLog();
      // Numbers cannot hold the word, so for them it is enough that the field was written.
      const hasMark = (value) =>
        /^\[[\d,]+\]$/.test(JSON.stringify(value)) || marksOf(word).test(JSON.stringify(value));
      const isMarked = (type, field) =>
        log.some((event) => event.type === type && hasMark(event.data[field]));
      const unmarked = Object.entries(eventSchemas)
        .filter(([type]) => ![...OF_NO_MEMBER, ...DERIVED].includes(type))
        .flatMap(([type, { personal }]) =>
          Object.keys(personal?.fields.shape ?? {})
            .filter((field) => !isMarked(type, field))
            .map((field) => `${type}.${field}`),
        );
      expect(unmarked, 'fields that markedMember must fill').to.deep.equal([]);
      expect(await markedTables(word))
        .to.include('kith_read.posts')
        .and.not.to.include('kith.events');
    });

    it('can be preceded by an export of all that they made, with their files', async () => {
      const { bytes, headers } = await member.get('/api/Authentication/export');
      const files = unzip(bytes);
      const named = (pattern) =>
        [...files].filter(([name]) => pattern.test(name)).map(([, content]) => content);
      const everything = JSON.stringify(named(/\.json$/).map((content) => JSON.parse(content)));

      expect(headers.get('content-type')).to.equal('application/zip');
      expect(EXPORTED.filter((place) => !everything.includes(`${word} ${place}`))).to.deep.equal([]);
      expect(everything).not.to.match(/argon2|Hello/);
      const formatOf = (content) =>
        sharp(content)
          .metadata()
          .then(
            ({ format }) => format,
            () => String(content),
          );
      const formats = await Promise.all(named(/^media\//).map(formatOf));
      expect(formats).to.have.members(['jpeg', 'jpeg', 'jpeg', 'A document']);
    });

    it('leaves no trace in the database, the files or the log, though the service stopped midway', async () => {
      await kith.restart({}, ['api', 'projector']);
      expect(await statusOf(close(member, { 'idempotency-key': 'close' }))).to.equal(200);
      expect(await storedFiles()).to.have.length(7);
      await kith.restart();
      await kith.settled();

      expect([await markedTables(word), await storedFiles()]).to.deep.equal([[], []]);
      expect(JSON.stringify(await personalLog())).not.to.match(marksOf(word));
      await rebuild(kith.services, groups, {});
      expect(await markedTables(word)).to.deep.equal([]);
    });
  });

  it('needs the password, and is refused to the last admin', async () => {
    const [member, admin] = [await kith.member(), await kith.staff()];
    expect(
      await statusOf(member.post('/api/Authentication/close-account', { password: 'not the password' })),
    ).to.equal(401);
    for (const { member_id } of await kith.sql('select member_id from member_roles where member_id <> $1', [
      admin.id,
    ])) {
      await revokeRole(newCommand(kith.services, undefined), { memberId: member_id, role: 'Admin' });
    }
    expect([
      await statusOf(close(admin)),
      await statusOf(member.get('/api/Authentication/me')),
    ]).to.deep.equal([409, 200]);

    const other = await kith.staff();
    await dataOf(admin.post(`/api/admin/users/${other.id}/suspend`, {}));
    expect(await statusOf(close(admin)), 'beside an admin who cannot sign in').to.equal(409);
    await dataOf(admin.post(`/api/admin/users/${other.id}/reinstate`, {}));
    await dataOf(close(admin));
  });

  it('ends sessions, hides the member and frees their names from its answer on', async () => {
    const [member, friend] = await kith.members('member', 'friend');
    await befriend(member, friend);
    await write(member);
    await kith.settled();
    const [hub, elsewhere] = [await connect(member), await kith.logIn(member)];
    await dataOf(close(member));

    expect([
      await statusOf(elsewhere.get('/api/Authentication/me')),
      await statusOf(friend.get(`/api/Authentication/user/${member.id}`)),
    ]).to.deep.equal([401, 404]);
    expect([await feed(friend), await notificationsOf(friend)]).to.deep.equal([[], []]);
    const successor = await kith.member('x', { email: member.email, username: member.username });
    expect(successor.id).not.to.equal(member.id);
    await hub.closed;
  });

  it('adjusts every count, whatever was racing with it', async () => {
    const [author, ...leavers] = await kith.members('author', 'a', 'b', 'c', 'd');
    const post = await write(author);
    const { storyId } = await dataOf(
      author.post(`/api/Story/users/${author.id}`, { content: 'x', privacy: 'Public' }),
    );
    const path = `/api/Post/${post.id}`;
    for (const leaver of leavers) {
      await befriend(leaver, author);
      await Promise.all([
        follow(leaver, author),
        like(leaver, post),
        comment(leaver, post),
        leaver.post(`${path}/share`),
        leaver.post(`${path}/views`),
      ]);
      await dataOf(leaver.post(`/api/story/${storyId}/views`, { viewDurationSeconds: 5 }));
    }
    async function fidget(leaver) {
      while ((await statusOf(leaver.delete(`${path}/reactions`))) === 204)
        await leaver.post(`${path}/reactions`, { type: 'Wow' });
    }
    await Promise.all([
      ...leavers.map(fidget),
      ...leavers.map((leaver) => dataOf(close(leaver))),
      block(author, leavers[0]),
    ]);
    await kith.settled();
    await kith.runWaitingJobs();

    const { reactionCounts, ...counts } = await dataOf(author.get(`${path}/statistics`));
    expect(new Set(Object.values(reactionCounts))).to.deep.equal(new Set([0]));
    expect(counts).to.include({ viewCount: 0, commentCount: 0, shareCount: 0 });
    expect((await dataOf(author.get(`/api/story/${storyId}`))).viewCount).to.equal(0);
    expect(
      await kith.sql('select friends, followers from graph_totals where member_id = $1', [author.id]),
    ).to.deep.equal([{ friends: 0, followers: 0 }]);
    expect((await dataOf(author.get('/api/Friendship/blocked'))).items).to.deep.equal([]);
  });
});
