import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdir, stat, utimes, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect } from 'chai';
import pMap from 'p-map';
import { openBlobStore } from '../../src/platform/blobs/index.ts';
import { RangeNotSatisfiable } from '../../src/platform/blobs/store.ts';
import { Unavailable } from '../../src/platform/errors.ts';
import { rejection } from '../support/eventually.ts';
import { serve } from '../support/loopback.ts';
import { asFile } from '../support/media.ts';
import { scratchFolder } from '../support/postgres.ts';
import { newBucket, weed } from '../support/s3.ts';

const SAMPLE_BUCKET = {
  region: 'r',
  bucket: 'media',
  accessKeyId: 'a',
  secretAccessKey: 's',
  forcePathStyle: true,
};

const streamOf = (bytes, size = bytes.length) => ({ stream: Readable.from([Buffer.from(bytes)]), size });

async function listed(store, options) {
  const entries = [];
  for await (const entry of store.list(options)) entries.push(entry);
  return entries;
}

async function expectUnavailable(store) {
  const calls = [
    () => store.put('a', streamOf('a')),
    () => store.read('a'),
    () => store.remove('a'),
    () => listed(store),
  ];
  for (const call of calls) expect(await rejection(call())).to.be.instanceOf(Unavailable);
  await store.stop();
}

function keepsTheBlobContract(open, { manyBlobs }) {
  let store;
  let key;
  const text = async () => String(await buffer((await store.read(key)).stream));

  before(async () => {
    store = await open();
  });
  beforeEach(() => {
    key = `${randomUUID()}.bin`;
  });
  after(() => store.stop());

  it('gives back a file byte for byte', async () => {
    const bytes = randomBytes(5_000_000);
    await store.put(key, { path: await asFile(bytes) });
    const { stream, ...span } = await store.read(key);
    expect(span).to.eql({ size: bytes.length, start: 0, length: bytes.length });
    expect((await buffer(stream)).equals(bytes)).to.equal(true);
  });

  it('replaces a blob, even by an empty one', async () => {
    for (const content of ['first', 'second', '']) {
      await store.put(key, streamOf(content));
      expect(await text()).to.equal(content);
    }
  });

  it('reads ranges', async () => {
    await store.put(key, streamOf('0123456789'));
    for (const [range, expected] of [
      [{ start: 0, end: 0 }, '0'],
      [{ start: 2, end: 4 }, '234'],
      [{ start: 7 }, '789'],
      [{ start: 8, end: 99 }, '89'],
      [{ last: 3 }, '789'],
      [{ last: 99 }, '0123456789'],
    ]) {
      const { stream, ...span } = await store.read(key, range);
      expect(String(await buffer(stream))).to.equal(expected);
      expect(span).to.eql({ size: 10, start: Number(expected[0]), length: expected.length });
    }
  });

  it('refuses a range that holds nothing, and tells the size', async () => {
    await store.put(key, streamOf('0123456789'));
    for (const range of [{ start: 10 }, { start: 50, end: 60 }, { start: 5, end: 2 }, { last: 0 }]) {
      const error = await rejection(store.read(key, range));
      expect(error).to.be.instanceOf(RangeNotSatisfiable).and.include({ size: 10 });
    }
  });

  it('removes a blob, twice if asked', async () => {
    await store.put(key, streamOf('gone'));
    await store.remove(key);
    await store.remove(key);
    expect(await store.read(key)).to.equal(undefined);
    expect(await store.read(key, { start: 1 })).to.equal(undefined);
  });

  it('keeps the old blob when a source is short, long or fails', async () => {
    await store.put(key, streamOf('old'));
    const long = { stream: Readable.from([Buffer.from('abc'), Buffer.from('d')]), size: 3 };
    for (const source of [streamOf('abc', 9), long]) {
      expect((await rejection(store.put(key, source))).message).to.include('announced');
    }
    const failure = new Error('The source broke');
    async function* breaking() {
      yield* [randomBytes(100_000), randomBytes(100_000)];
      throw failure;
    }
    expect(await rejection(store.put(key, { stream: Readable.from(breaking()), size: 300_000 }))).to.equal(
      failure,
    );
    expect(await text()).to.equal('old');
  });

  it('shows nothing of a blob until all of it is there', async () => {
    const stream = new PassThrough();
    const putting = store.put(key, { stream, size: 200_001 });
    if (!stream.write(Buffer.alloc(200_000))) await once(stream, 'drain');
    expect(await store.read(key)).to.equal(undefined);
    stream.end('!');
    await putting;
    expect(await text()).to.have.length(200_001);
  });

  it('lists every blob', async () => {
    const keys = Array.from({ length: manyBlobs }, (_, index) => (index === 0 ? key : `${key}-${index}`));
    // Empty ones are quicker to write.
    await pMap(keys, (each) => store.put(each, streamOf(each === key ? 'abc' : '')), { concurrency: 8 });
    const entries = (await listed(store)).filter((entry) => entry.key.startsWith(key));
    expect(entries.map((entry) => entry.key).sort()).to.eql(keys.sort());
    const { size, modifiedAt } = entries.find((entry) => entry.key === key);
    expect(size).to.equal(3);
    expect(modifiedAt.getTime()).to.be.closeTo(Date.now(), 120_000);
  });

  it('refuses a key that is not a plain name', async () => {
    for (const bad of ['', '..', 'a/b', 'Upper']) {
      for (const call of [
        () => store.put(bad, streamOf('a')),
        () => store.read(bad),
        () => store.remove(bad),
      ]) {
        expect((await rejection(call())).message).to.include('not a blob key');
      }
    }
  });
}

describe('blobs on disk', () => {
  keepsTheBlobContract(async () => openBlobStore({ folder: await scratchFolder() }), { manyBlobs: 100 });

  it('are for their owner only, and leave no drafts', async () => {
    const folder = join(await scratchFolder(), 'media');
    const store = await openBlobStore({ folder });
    expect(await listed(store)).to.eql([]);
    await rejection(store.put('short', streamOf('a', 2)));
    const crashed = join(folder, 'drafts', 'crashed');
    await writeFile(crashed, 'half');
    await utimes(crashed, 0, 0);
    await store.put('whole', streamOf('a'));
    expect(await readdir(join(folder, 'drafts'))).to.eql([]);
    for (const name of ['.', ...(await readdir(folder, { recursive: true }))]) {
      expect((await stat(join(folder, name))).mode & 0o077, name).to.equal(0);
    }
  });

  it('are unavailable while the folder is unusable', async () => {
    await expectUnavailable(await openBlobStore({ folder: await asFile('not a folder') }));
  });
});

describe('an S3 store in trouble', () => {
  for (const status of [403, 501]) {
    it(`removes without a list of versions (${status}) only if the bucket keeps none`, async () => {
      const server = await serve(createServer(), ({ method, url }) => {
        if (method === 'GET') return { status };
        return { status: 204, headers: url.includes('versioned') && { 'x-amz-delete-marker': 'true' } };
      });
      const s3 = { ...SAMPLE_BUCKET, endpoint: `http://127.0.0.1:${server.port}` };
      const store = await openBlobStore({ folder: '', s3 });
      await store.remove('plain');
      const error = await rejection(store.remove('versioned'));
      await Promise.all([store.stop(), server.stop()]);
      expect(error)
        .to.be.instanceOf(Unavailable)
        .with.property('message')
        .that.includes('ListBucketVersions');
    });
  }

  for (const [trouble, handler] of [
    ['answers 503', (_, response) => response.writeHead(503).end()],
    ['hangs up', (request) => request.socket.destroy()],
  ]) {
    it(`is unavailable when it ${trouble}`, async () => {
      const server = createServer(handler).listen(0, '127.0.0.1');
      await once(server, 'listening');
      const endpoint = `http://127.0.0.1:${server.address().port}`;
      const s3 = { ...SAMPLE_BUCKET, endpoint };
      await expectUnavailable(await openBlobStore({ folder: '', s3 })).finally(() => server.close());
    });
  }
});

if (weed) {
  describe('blobs in S3', () => {
    let s3;
    const open = (changes) => openBlobStore({ folder: '', s3: { ...s3.options, ...changes } });

    before(async () => {
      s3 = await newBucket();
    });
    // A page of a listing holds 1,000.
    keepsTheBlobContract(open, { manyBlobs: 1005 });

    it('leave no version behind in a versioned bucket, nor one that was only hidden', async () => {
      const bucket = await newBucket({ isVersioned: true });
      const store = await open(bucket.options);
      for (const key of ['a', 'a', 'a.kept', 'hidden']) await store.put(key, streamOf(key));
      await bucket.hide('hidden');
      await store.remove('a');
      const keys = async (options) => (await listed(store, options)).map(({ key }) => key);
      expect(await bucket.versions()).to.have.members(['a.kept', 'hidden', 'hidden']);
      expect([await keys(), await keys({ withRemains: true })]).to.eql([['a.kept'], ['a.kept', 'hidden']]);
      for (const key of ['hidden', 'absent']) await store.remove(key);
      expect(await bucket.versions()).to.eql(['a.kept']);
      await store.stop();
    });

    it('are unavailable, not missing, with a wrong key or bucket', async () => {
      await expectUnavailable(await open({ secretAccessKey: 'wrong' }));
      const elsewhere = await open({ bucket: 'absent' });
      expect(await rejection(elsewhere.read('a'))).to.be.instanceOf(Unavailable);
      await elsewhere.stop();
    });
  });
} else {
  console.log(
    'The S3 suite is left out: put the weed program of SeaweedFS on PATH, or name it in SEAWEED_BIN.',
  );
}
