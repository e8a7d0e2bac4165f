import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { startCli } from '../support/cli.ts';
import { Client, dataOf, statusOf } from '../support/client.ts';
import { newDatabase, scratchFolder } from '../support/postgres.ts';
import { PASSWORD } from '../support/service.ts';
import { HANDSHAKE, openSocket } from '../support/sockets.ts';

const MB = 1024 * 1024;
const HEAP_MB = 192;

const nested = (depth, open = '[', close = ']') => `${open.repeat(depth)}1${close.repeat(depth)}`;

describe(`oversized and deeply nested input, with a heap of ${HEAP_MB} MB`, () => {
  let server, url, member, posts;

  before(async () => {
    const env = {
      DATA_DIR: await scratchFolder(),
      DATABASE_URL: await newDatabase(),
      PORT: '0',
      MAX_FILE_BYTES: String(MB),
      NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}`,
    };
    server = startCli(['serve'], { env });
    [, url] = await server.printed(/Kith is ready at (http:\/\/[\d.]+:\d+)/);
    const identity = { email: 'big@example.com', username: 'big', fullName: 'Big', password: PASSWORD };
    const { token, user } = await dataOf(
      new Client(() => url).post('/api/Authentication/register', identity),
    );
    member = new Client(() => url, { ...user, token });
    posts = `/api/Post/users/${member.id}`;
  });

  afterEach(async () => expect(await statusOf(member.get('/api/health'))).to.equal(200));

  after(async () => {
    server?.child.kill();
    await server?.finished;
  });

  async function expectRefused(address, text, headers) {
    const sent = Array.from({ length: 2 }, () => member.post(address, Buffer.from(text), headers));
    for (const { status, bytes } of await Promise.all(sent)) {
      expect(status).to.equal(400);
      expect(bytes.length, 'the size of the refusal').to.be.below(5000);
    }
  }

  /** Sends the start of a body and never the end, so an answer shows that the service did not wait for it. */
  async function answerToUnfinished(headers, start) {
    const call = request(url + posts, {
      method: 'POST',
      headers: { authorization: `Bearer ${member.token}`, ...headers },
    });
    call.on('error', () => {}).write(start + 'x'.repeat(3 * MB));
    try {
      const [response] = await once(call, 'response', { signal: AbortSignal.timeout(10_000) });
      return { status: response.statusCode, ...(await json(response)) };
    } finally {
      call.destroy();
    }
  }

  const FILE_START = '--b\r\nContent-Disposition: form-data; name="mediaFiles"; filename="a.jpg"\r\n\r\n';
  for (const [what, headers, start] of [
    ['JSON that says it is a gigabyte', { 'content-length': 1024 * MB }, '{"caption":"'],
    ['JSON of no stated length', {}, '{"caption":"'],
    ['a form', { 'content-type': 'application/x-www-form-urlencoded' }, 'caption='],
    ['a file', { 'content-type': 'multipart/form-data; boundary=b' }, FILE_START],
  ]) {
    it(`refuses ${what} without waiting for its end`, async () => {
      expect(await answerToUnfinished(headers, start)).to.nested.include({
        status: 400,
        'error.code': 'VALIDATION_ERROR',
      });
    });
  }

  it('refuses a small body that unpacks to more than the heap', () =>
    expectRefused(posts, Buffer.concat(Array(2 * HEAP_MB).fill(gzipSync(Buffer.alloc(MB, ' ')))), {
      'content-encoding': 'gzip',
    }));

  it('refuses nesting as deep as the size limit allows', async () => {
    await expectRefused(posts, `{"caption":${nested(500_000)}}`);
    await expectRefused(posts, `{"taggedUserIds":${nested(150_000, '{"a":', '}')}}`);
  });

  it('refuses a list of half a million wrong items', async () => {
    const list = `[${'1,'.repeat(500_000)}1]`;
    await expectRefused('/api/story/check-active', list);
    await expectRefused('/api/Chat/groups', `{"name":"Big","memberIds":${list}}`);
  });

  it('refuses one letter under half a million accents', () =>
    expectRefused(posts, `{"caption":"a${'\u0301'.repeat(500_000)}"}`));

  it('answers a deeply nested hub call with an error, and stays connected', async () => {
    const client = await openSocket(`${url}/hubs/chat?access_token=${member.token}`);
    client.send(HANDSHAKE);
    client.socket.send(
      `{"type":1,"invocationId":"1","target":"SendMessage","arguments":${nested(30_000)}}\u001e`,
    );
    expect((await client.heard(({ invocationId }) => invocationId === '1')).error).to.include(
      'VALIDATION_ERROR',
    );
    client.socket.close();
  });
});
