import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { newCommand } from '../../src/commands/engine/command.ts';
import { unfriend } from '../../src/commands/friendships/relationships.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { snapshot } from '../../src/projections/engine/snapshot.ts';
import { groups } from '../../src/projections/index.ts';
import { runCli, startCli } from '../support/cli.ts';
import { dataOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { PASSWORD, useService } from '../support/service.ts';
import { startSmtp } from '../support/smtp.ts';

describe('kith import', () => {
  let smtp;
  const kith = useService(async () => {
    smtp = await startSmtp();
    return {
      SMTP_URL: smtp.url,
      PUBLIC_URL: 'https://kith.example',
      ContentModeration__Enabled: 'true',
      NEWCOMER_HOURS: '24',
    };
  });
  after(() => smtp.stop());

  const recently = new Date(Date.now() - HOUR).toISOString();
  const fourYearsAgo = `${new Date().getUTCFullYear() - 4}${new Date().toISOString().slice(4, 10)}`;
  const community = {
    members: [
      'email,username,name,joined_at',
      `Ann@Example.com,ann,Ann Sample,${fourYearsAgo}`,
      'bob@example.com,bob,,',
      'cy@example.com,cyd,Cy Sample,NULL',
    ],
    friendships: [
      'email,friend_email',
      'ann@example.com,bob@example.com',
      'BOB@example.com,ann@example.com',
      'ann@example.com,cy@example.com',
      'ann@example.com,host@example.com',
    ],
    posts: [
      'email,text,created_at,visibility',
      `ann@example.com,"Hello @bob, #moved",${recently},public`,
      'bob@example.com,Older #Moved,2021-05-06 07:08:09,Public',
      'bob@example.com,For friends,2021-05-07,',
      'bob@example.com,Twice,2021-05-08,Public',
      'bob@example.com,Twice,2021-05-08,private',
      'host@example.com,By the host,2021-05-09,Public',
    ],
  };
  let host, ann;

  async function argsFor(files) {
    for (const [kind, lines] of Object.entries(files))
      await writeFile(join(kith.env.DATA_DIR, `${kind}.csv`), lines.join('\n'));
    return ['import', ...Object.keys(files).flatMap((kind) => [`--${kind}`, `${kind}.csv`])];
  }
  const env = () => ({ ...kith.env, REGISTRATION_OPEN: 'false', ContentModeration__RejectWords: 'zorp' });
  const runImport = async (files, ...flags) => runCli([...(await argsFor(files)), ...flags], { env: env() });
  const invite = (...args) => runCli(['users', 'invite', ...args], { env: env() });
  const head = () => kith.services.store.head();
  const choosePassword = (token) =>
    kith.anonymous.post('/account/invitation', { token, newPassword: PASSWORD });

  before(async () => {
    host = await kith.member('host', { email: 'host@example.com' });
    await kith.member('squatter', { email: 'taken@example.com', username: 'taken' });
    await dataOf(host.post('/api/Authentication/send-verification-email'));
    await kith.settled();
    const [, token] = /token=(\S+)/.exec(smtp.received.splice(0).at(-1).text);
    await dataOf(kith.anonymous.post('/api/Authentication/verify-email', { token }));
    await kith.settled();
  });

  it('names each bad row by line and cause, and imports nothing', async () => {
    const before = await head();
    const files = {
      members: [
        ...community.members,
        'no-address,dee,Dee',
        'ANN@example.com,ann2,Ann',
        'eve@example.com,BOB,Eve',
        'fay@example.com,Taken,Fay',
        'taken@example.com,gus,Gus',
        'hal@example.com,admin,Hal',
      ],
      friendships: [
        'email,friend_email',
        'ann@example.com,Ann@example.com',
        'ann@example.com,nobody@example.com',
      ],
      posts: [
        'email,text,created_at,visibility',
        'ann@example.com,"Two\nlines",03/04/2021,Public',
        'ann@example.com,Hi,2021-01-01,Pubic',
        'ann@example.com,zorp,2021-01-01,Public',
        'taken@example.com,Secret,2021-01-01,OnlyMe',
      ],
    };
    const [dry, real] = [await runImport(files, '--dry-run'), await runImport(files)];
    const causes = [
      'members.csv, line 5: email: This must be an email',
      'members.csv, line 6: email: Line 2 has the same',
      'members.csv, line 7: username: Line 3 has the same',
      'members.csv, line 8: username: Another member has it',
      'members.csv, line 9: email: "taken@example.com" has an account here',
      'members.csv, line 10: username: This could be taken for',
      'friendships.csv, line 2: friend_email: A member cannot be their own',
      'friendships.csv, line 3: friend_email: "nobody@example.com" has no account',
      'posts.csv, line 2: created_at: "03/04/2021" could be 2021-04-03 or 2021-03-04',
      'posts.csv, line 4: visibility: This must be one of',
      'posts.csv, line 5: caption: This holds a word',
      'posts.csv, line 6: email: "taken@example.com" has an account here',
    ];
    for (const { stdout, stderr, code } of [dry, real]) {
      expect(
        causes.map((cause, index) => stdout.split('\n')[index]?.slice(0, cause.length)),
        stderr,
      ).to.deep.equal(causes);
      expect([code, stderr.includes('12 bad rows')]).to.deep.equal([1, true]);
    }
    expect(dry.stdout).to.include('Would import 3 members.');
    expect(await head()).to.equal(before);
  });

  it('brings a community in with its dates, and tells nobody, then or at the next start', async () => {
    const before = await head();
    await kith.kith.stop();
    const { stdout, stderr } = await runImport(
      { ...community, members: [...community.members, 'bad'] },
      '--skip-bad-rows',
    );
    await kith.start();
    await kith.runSchedules();

    expect(stdout, stderr).to.include(
      'Imported 3 members.\nImported 3 friendships; 1 already there.\nImported 5 posts; 1 already there.',
    );
    const caused = (await kith.services.store.readAll(before, 1000)).filter(
      ({ metadata }) => !metadata.importedAt,
    );
    expect(caused.map(({ type }) => type)).to.deep.equal(['FriendshipIdsReserved']);
    expect(smtp.received).to.deep.equal([]);
    const tagged = await dataOf(host.get('/api/Hashtags/moved/posts'));
    expect((tagged.items ?? tagged).map(({ createdAt }) => createdAt)).to.deep.equal([
      recently,
      '2021-05-06T07:08:09.000Z',
    ]);
    expect(JSON.stringify(await dataOf(host.get('/api/Hashtags/trending')))).not.to.match(/moved/i);
    expect(
      await kith.sql(`select full_name, created_at from kith_read.members where username = 'bob'`),
    ).to.deep.equal([{ full_name: 'bob', created_at: new Date('2021-05-06T07:08:09Z') }]);
  });

  it('shows in a snapshot by its own dates', async () => {
    await snapshot(kith.services, groups, { schema: 'may', at: new Date('2021-05-07T12:00Z') });
    expect(await kith.sql('select visibility from may.posts order by created_at')).to.deep.equal([
      { visibility: 'Public' },
      { visibility: 'Friends' },
    ]);
  });

  it('lets members in by an invitation, once the operator sends it', async () => {
    smtp.keepAnswering('content', '550 5.4.5');
    expect((await invite('--all')).stderr).to.include('Stopped after 0 invitations');
    smtp.recover();
    expect((await invite('--all', '--limit', '2')).stdout).to.include(
      'Sent 2 invitations. Yet to be invited: 1.',
    );
    await invite('--all');
    expect(smtp.received.map(({ recipients }) => recipients[0].toLowerCase())).to.have.members([
      'ann@example.com',
      'bob@example.com',
      'cy@example.com',
    ]);

    const [, token] = /kith\.example\/account\/invitation\?token=(\S+)/.exec(
      smtp.received.find(({ text }) => text.includes('is ann.')).text,
    );
    expect((await kith.anonymous.get(`/account/invitation?token=${token}`)).status).to.equal(200);
    expect((await choosePassword(token)).status).to.equal(200);
    expect(
      (await kith.anonymous.post('/account/invitation', { token, newPassword: `${PASSWORD}!` })).status,
    ).to.equal(400);
    ann = await kith.logIn({ email: 'ann@example.com', password: PASSWORD });
    expect(await dataOf(ann.get('/api/Authentication/me'))).to.include({
      emailVerified: true,
      fullName: 'Ann Sample',
    });
    const feed = await dataOf(ann.get(`/api/Post/feed/home?sort=recent&userId=${ann.id}`));
    expect(feed.map(({ caption }) => caption)).to.deep.equal([
      'Hello @bob, #moved',
      'By the host',
      'For friends',
      'Older #Moved',
    ]);
  });

  it('does not take its members for newcomers, though they joined just now', async () => {
    const links = Array.from({ length: 8 }, (_, n) => `https://example.org/${n}`).join(' ');
    const { stdout, stderr } = await runImport({
      members: ['email,username,joined_at', `new@example.com,just_in,${recently}`],
      posts: ['email,text,created_at,visibility', `new@example.com,${links},${recently},Public`],
    });
    expect(stdout, stderr).to.include('Imported 1 post.');
    await invite('new@example.com');
    await choosePassword(
      /token=(\S+)/.exec(smtp.received.find(({ text }) => text.includes('is just_in.')).text)[1],
    );

    const posting = (member) => member.post(`/api/Post/users/${member.id}`, { caption: links });
    expect(
      (await posting(await kith.logIn({ email: 'new@example.com', password: PASSWORD }))).status,
    ).to.equal(201);
    expect((await posting(host)).body.error.message).to.include('A new account');
  });

  it('adds nothing twice, and brings back nothing that members have removed', async () => {
    const [own] = await dataOf(ann.get(`/api/Post/feed/home?sort=recent&userId=${ann.id}`));
    const [cy] = await kith.sql(`select id from kith_read.members where username = 'cyd'`);
    await dataOf(ann.delete(`/api/Post/${own.id}`));
    await unfriend(newCommand(kith.services, ann.id), cy.id);
    await dataOf(host.post('/api/Authentication/close-account', { password: PASSWORD }));
    await kith.settled();
    const before = await head();

    const { stdout, stderr } = await runImport({
      ...community,
      members: [...community.members, 'host@example.com,host,Host'],
    });
    expect(stdout, stderr).to.include(
      'Imported 0 members; 3 already there; 1 left out for a closed account.',
    );
    expect(stdout).to.include('Imported 0 friendships').and.include('Imported 0 posts');
    expect(
      (await kith.services.store.readAll(before, 1000)).filter(({ metadata }) => metadata.importedAt),
    ).to.deep.equal([]);
  });

  it('goes on after a kill, however long ago', async () => {
    const each = (line) => Array.from({ length: 300 }, (_, n) => line(n));
    const files = {
      members: ['email,username', ...each((n) => `m${n}@example.com,many${n}`)],
      friendships: ['email,friend_email', ...each((n) => `m${n}@example.com,m${(n + 1) % 300}@example.com`)],
      posts: ['email,text,created_at', ...each((n) => `m${n}@example.com,Many,2020-01-01`)],
    };
    const before = await head();
    const killed = startCli([...(await argsFor(files)), '--visibility', 'public'], { env: env() });
    await eventually(
      async () => expect((await head()) > before + 5n, killed.output.stderr).to.equal(true),
      50_000,
    );
    killed.child.kill('SIGKILL');
    await killed.finished;
    await kith.sql(`update kith.vault_claims set claimed_at = claimed_at - interval '1 day'`);

    expect(await runImport(files, '--visibility', 'public')).to.include({ code: 0 });
    expect(
      await kith.sql(`
        select count(*)::int as members, sum(friends)::int as friends, sum(posts)::int as posts
        from kith_read.members join kith_read.graph_totals g on g.member_id = id join kith_read.author_totals a on a.member_id = id
        where username like 'many%'`),
    ).to.deep.equal([{ members: 300, friends: 600, posts: 300 }]);
  });
});
