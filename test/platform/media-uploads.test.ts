import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdir, readFile, stat } from 'node:fs/promises';
import { createServer, request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect } from 'chai';
import sharp from 'sharp';
import { UploadRefused } from '../../src/platform/media/errors.ts';
import { receiveUpload } from '../../src/platform/media/uploads.ts';
import { eventually } from '../support/eventually.ts';
import * as media from '../support/media.ts';
import { scratchFolder } from '../support/postgres.ts';

const { formOf, cutOff } = media;
const MULTIPART = { 'content-type': 'multipart/form-data; boundary=b' };
const END = '\r\n--b--\r\n';
const partHead = (name, filename) =>
  `\r\n--b\r\nContent-Disposition: form-data; name="${name}"; filename="${filename}"\r\n` +
  'Content-Type: application/octet-stream\r\n\r\n';
const noise = () => sharp(randomBytes(200 * 200 * 3), { raw: { width: 200, height: 200, channels: 3 } });
const padded = (bytes, size) => Buffer.concat([bytes], size);

describe('uploads', () => {
  let server;
  let url;
  let options;
  let outcome;

  before(async () => {
    server = createServer(async (request, response) => {
      outcome = await receiveUpload(request, { ...options, inTurn: (inspect) => inspect() }).catch(
        (error) => error,
      );
      const status = outcome instanceof UploadRefused ? 400 : outcome instanceof Error ? 500 : 200;
      response.statusCode = status;
      response.end(JSON.stringify({ ...outcome, message: outcome.message }));
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    url = `http://127.0.0.1:${server.address().port}`;
  });
  beforeEach(async () => {
    outcome = undefined;
    const limits = { maxFiles: 3, maxFileBytes: 1_000_000, maxFieldBytes: 100, maxPixels: 1_000_000 };
    options = { folder: await scratchFolder(), fileFields: ['media'], ...limits };
  });
  after(() => server.close().closeAllConnections());

  async function post(body, headers) {
    const response = await fetch(url, { method: 'POST', body, headers });
    return { status: response.status, ...(await response.json()) };
  }

  async function expectRefused(answer, field, words) {
    expect(await answer).to.include({ status: 400, field });
    expect((await answer).message).to.include(words);
    expect(await readdir(options.folder)).to.eql([]);
  }

  /** Sends the beginning of a file, and never its end. */
  function begin(bytes, headers = {}) {
    const request = httpRequest(url, { method: 'POST', headers: { ...MULTIPART, ...headers } });
    request.on('error', () => {}).write(Buffer.concat([Buffer.from(partHead('media', 'a')), bytes]));
    return request;
  }

  async function answerTo(request) {
    const [response] = await once(request, 'response');
    return { status: response.statusCode, ...(await json(response).finally(() => request.destroy())) };
  }

  it('gives text fields, and private files that can be discarded', async () => {
    const [photo, second] = [await media.phoneJpeg(), await media.png()];
    const answer = await post(
      formOf(
        ['tag', 'a'],
        ['media', photo],
        ['légende', 'Привет 🎉'],
        ['tag', 'b'],
        ['media', second],
        ['tag', ''],
      ),
    );
    expect(answer.fields).to.eql({ tag: ['a', 'b', ''], légende: 'Привет 🎉' });
    expect(answer.files.map((file) => file.contentType)).to.eql(['image/jpeg', 'image/png']);
    const sha256 = createHash('sha256').update(photo).digest('hex');
    expect(answer.files[0]).to.include({ field: 'media', kind: 'image', size: photo.length, sha256 });
    expect(await readFile(answer.files[0].path)).to.eql(photo);
    expect((await stat(answer.files[0].path)).mode & 0o777).to.equal(0o600);
    await outcome.discard();
    expect(await readdir(options.folder)).to.eql([]);
  });

  it('takes the type from the bytes', async () => {
    const wordyPng = () =>
      noise()
        .withExif({ IFD0: { ImageDescription: 'x'.repeat(20_000) } })
        .png()
        .toBuffer();
    for (const [make, contentType] of [
      [wordyPng, 'image/png'],
      [media.animatedGif, 'image/gif'],
      [media.animatedWebp, 'image/webp'],
      [media.mp4, 'video/mp4'],
      [media.brokenMp4, 'video/mp4'],
      [media.phoneMov, 'video/quicktime'],
      [media.recordedWebm, 'video/webm'],
    ]) {
      const answer = await post(formOf(['media', await make()]));
      expect(answer.files?.[0], answer.message).to.include({ contentType });
    }
  });

  it('takes "no file chosen" as absent, but not an empty file', async () => {
    options.maxFiles = 0;
    const answer = await post(partHead('media', '') + partHead('other', '') + END, MULTIPART);
    expect(answer).to.eql({ status: 200, fields: {}, files: [] });
    expect(await post(formOf(['media', '']))).to.eql(answer);
    await expectRefused(post(partHead('media', 'a.jpg') + END, MULTIPART), 'media', 'empty');
  });

  it('serves a form that takes only text', async () => {
    options = { ...options, fileFields: [], maxFiles: 0 };
    expect((await post(formOf(['constructor', 'x']))).fields).to.eql({ constructor: 'x' });
    await expectRefused(post(formOf(['media', await media.jpeg()])), 'media', 'only text');
  });

  it('takes what is exactly at a limit, and refuses one more', async () => {
    const photo = await media.jpeg();
    const three = Array(3).fill(['media', photo]);
    for (const [within, over, field, words] of [
      [[['media', padded(photo, 1_000_000)]], [['media', padded(photo, 1_000_001)]], 'media', '1 MB'],
      [three, [...three, ['media', photo]], 'media', 'Too many files'],
      [
        [['media', await media.png(1000, 1000)]],
        [['media', await media.png(1000, 1001)]],
        'media',
        'megapixels',
      ],
      [
        [['a', 'x'.repeat(99)]],
        [
          ['media', photo],
          ['a', 'é'.repeat(25)],
          ['b', 'x'.repeat(49)],
        ],
        'b',
        '100 bytes',
      ],
    ]) {
      expect((await post(formOf(...within))).status, words).to.equal(200);
      await outcome.discard();
      await expectRefused(post(formOf(...over)), field, words);
    }
    options.maxFieldBytes = 10_000;
    expect((await post(formOf(...Array(1000).fill(['a', ''])))).fields.a).to.have.length(1000);
    await expectRefused(post(formOf(...Array(1001).fill(['a', '']))), 'body', '1000 parts');
  });

  it('refuses the wrong kind of thing, and drops the good files around it', async () => {
    const good = ['media', await media.jpeg()];
    for (const [part, words] of [
      [['media', media.pdf()], 'PDF'],
      [['media', Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>')], 'not supported'],
      [['media', 'photo.jpg'], 'takes a file'],
      [['avatar', good[1]], 'Use media'],
    ]) {
      await expectRefused(post(formOf(good, part, good)), part[0], words);
    }
  });

  it('refuses a file that is cut off', async () => {
    const photo = await noise().jpeg().toBuffer();
    const preview = await media.jpeg();
    const segment = Buffer.from([0xff, 0xe5, (preview.length + 2) >> 8, (preview.length + 2) & 0xff]);
    const withPreview = Buffer.concat([photo.subarray(0, 2), segment, preview, photo.subarray(2)]);
    const stills = await Promise.all(['png', 'gif', 'webp'].map((type) => noise().toFormat(type).toBuffer()));
    const video = await media.mp4({ flags: ['-movflags', '+faststart'] });
    for (const whole of [photo, withPreview, ...stills, video]) {
      await expectRefused(post(formOf(['media', cutOff(whole)])), 'media', 'cut off');
      expect((await post(formOf(['media', whole]))).status).to.equal(200);
      await outcome.discard();
    }
  });

  it('refuses a malformed form', async () => {
    const file = Buffer.concat([Buffer.from(partHead('media', 'a')), padded(await media.jpeg(), 50_000)]);
    const nameless = `--b\r\nContent-Disposition: form-data\r\n\r\nx${END}`;
    for (const body of ['', 'nonsense', file, `--b\r\nbad header\r\n\r\nx${END}`, nameless]) {
      await expectRefused(post(body, MULTIPART), 'body', 'malformed');
    }
    for (const type of ['application/json', 'multipart/form-data']) {
      await expectRefused(post('{}', { 'content-type': type }), 'body', 'multipart/form-data');
    }
  });

  it('answers while the client is still sending', async () => {
    const photo = await media.jpeg();
    await expectRefused(answerTo(begin(padded(media.pdf(), 10_000))), 'media', 'PDF');
    await expectRefused(answerTo(begin(padded(photo, 1_100_000))), 'media', 'too large');
    await expectRefused(answerTo(begin(photo, { 'content-length': 9_000_000 })), 'media', 'too large');
  });

  it('answers a client that reads nothing until it has sent everything', async () => {
    const body = Buffer.concat([Buffer.from(partHead('media', 'a')), media.pdf()], 30_000_000);
    const head = `POST / HTTP/1.1\r\nHost: x\r\nContent-Type: ${MULTIPART['content-type']}\r\n`;
    options.maxFileBytes = body.length;
    for (const connection of ['close', 'keep-alive']) {
      const socket = connect(server.address().port, '127.0.0.1').pause();
      socket.write(`${head}Connection: ${connection}\r\nContent-Length: ${body.length}\r\n\r\n`);
      await new Promise((sent) => socket.write(body, sent));
      const [answer] = await once(socket.resume(), 'data').finally(() => socket.destroy());
      expect(String(answer)).to.match(/^HTTP\/1.1 400.*PDF/s);
    }
  });

  it('leaves nothing of an abandoned upload', async () => {
    const request = begin(padded(await media.jpeg(), 100_000));
    await eventually(async () => expect(await readdir(options.folder)).to.have.length(1));
    request.destroy();
    await eventually(() => expect(outcome).to.be.instanceOf(UploadRefused));
    expect(outcome.message).to.include('abandoned');
    expect(await readdir(options.folder)).to.eql([]);
  });

  it('does not blame the client for a folder that cannot be written', async () => {
    options.folder = await media.asFile('not a folder');
    expect((await post(formOf(['media', padded(await media.jpeg(), 500_000)]))).status).to.equal(500);
  });
});
