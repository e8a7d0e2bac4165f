import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect } from 'chai';
import { feed } from '../support/actions.ts';
import { runCli, startCli } from '../support/cli.ts';
import { Client, dataOf } from '../support/client.ts';
import { connect } from '../support/hubs.ts';
import { scratchFolder } from '../support/postgres.ts';
import { PASSWORD } from '../support/service.ts';

// One story, told in order: processes are too slow to start for each test.
describe('kith, as real processes on the embedded database', function () {
  this.timeout(120_000);
  let cwd, server, url, member;

  const kith = (...args) => runCli(args, { cwd });
  const pidFile = () => join(cwd, 'my-data/postgres/cluster/postmaster.pid');

  async function serve() {
    server = startCli(['serve'], { cwd });
    [, url] = await server.printed(/Kith is ready at (http:\/\/[\d.]+:\d+)/);
  }

  before(async () => {
    cwd = await scratchFolder();
    await writeFile(join(cwd, '.env'), '# Settings\r\nDATA_DIR="./my-data"\r\nPORT=0\r\n');
    await writeFile(join(cwd, 'friends.csv'), 'from,to\n1,2\n2,3\n3,2\n');
  });

  after(async () => {
    server?.child.kill();
    await server?.finished;
  });

  it('seeds a stopped service where .env says, and leaves nothing running', async () => {
    const { code, stdout, stderr } = await kith(
      'seed',
      '--graph',
      'friends.csv',
      '--posts',
      '10',
      '--password',
      PASSWORD,
    );
    expect(code, stderr).to.equal(0);
    expect(stdout).to.include('3 members, 2 friendships and 10 posts').and.include('user2@example.com');
    expect(stderr).to.match(/Posts .* 100%/);
    expect([existsSync(join(cwd, 'my-data/postgres')), existsSync(pidFile())]).to.deep.equal([true, false]);
  });

  it('serves what was seeded', async () => {
    await serve();
    const login = { email: 'user2@example.com', password: PASSWORD };
    const { token, user } = await dataOf(new Client(() => url).post('/api/Authentication/login', login));
    member = new Client(() => url, { token, ...user });
    expect(await feed(member)).to.have.length(10);
  });

  it('grants and revokes a role beside the running service', async () => {
    const roles = async () => (await dataOf(member.get('/api/Authentication/me'))).roles;
    expect((await kith('users', 'grant', 'USER2@example.com', 'admin')).code).to.equal(0);
    expect(await roles()).to.deep.equal(['User', 'Admin']);
    expect((await kith('users', 'revoke', 'user2@example.com', 'Admin')).code).to.equal(0);
    expect(await roles()).to.deep.equal(['User']);
  });

  it('fails with a plain message', async () => {
    expect(await kith('users', 'grant', 'nobody@example.com', 'Admin')).to.deep.equal({
      code: 1,
      stdout: '',
      stderr: 'kith: No member has the email nobody@example.com.\n',
    });
  });

  it('takes over the database that a killed process left', async () => {
    const pid = async () => Number.parseInt(await readFile(pidFile(), 'utf8'), 10);
    const before = await pid();
    server.child.kill('SIGKILL');
    await server.finished;
    await serve();
    expect(await pid()).to.equal(before);
    expect(await feed(member)).to.have.length(10);
  });

  it('finishes a request under way on SIGTERM, even if the signal comes twice, and stops cleanly', async () => {
    const socket = await connect(member);
    const headers = { authorization: `Bearer ${member.token}`, expect: '100-continue' };
    const underWay = request(`${url}/api/Post/users/${member.id}`, { method: 'POST', headers });
    await once(underWay, 'continue');
    server.child.kill('SIGTERM');
    await server.printed(/stopping/);
    server.child.kill('SIGTERM');
    expect((await socket.closed).message).to.include('restarting');

    const [response] = await once(underWay.end('{"caption":"Just in time"}'), 'response');
    expect(response.resume().statusCode).to.equal(201);
    const { code, stdout, stderr } = await server.finished;
    expect([code, stderr, existsSync(pidFile())]).to.deep.equal([0, '', false]);
    for (const line of stdout.trim().split('\n')) expect(JSON.parse(line).level, line).to.be.below(40);
  });
});
