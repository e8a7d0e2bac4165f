import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect } from 'chai';
import sharp from 'sharp';
import { idFor, newCommand } from '../../src/commands/engine/command.ts';
import { storeMedia } from '../../src/commands/media.ts';
import { DAY, MINUTE } from '../../src/platform/clock.ts';
import { befriend, block, notificationsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually, rejection } from '../support/eventually.ts';
import * as samples from '../support/media.ts';
import { useService } from '../support/service.ts';

const { formOf } = samples;

describe('media', () => {
  const kith = useService({ MAX_FILE_BYTES: '300000', MAX_FILES: '3' });
  const send = (author, files, ...fields) =>
    author.post(
      `/api/Post/users/${author.id}`,
      formOf(...files.map((file) => ['mediaFiles', file]), ...fields),
    );
  const reread = (member, post) => dataOf(member.get(`/api/Post/${post.id}`));
  const fetchFile = (url, headers) => kith.anonymous.get(url, headers);
  const scratchFiles = () => {
    const folder = join(kith.env.DATA_DIR, 'uploads');
    return existsSync(folder) ? readdirSync(folder) : [];
  };

  async function published(author, files, ...fields) {
    const post = await dataOf(send(author, files, ...fields));
    await kith.settled();
    return reread(author, post);
  }

  async function storedFor(mediaId) {
    const keys = [];
    for await (const { key } of kith.services.blobs.list())
      if (key.startsWith(mediaId)) keys.push(key.split('.')[1]);
    return keys.sort();
  }

  it('serves a phone photo upright and without its metadata, in ranges too, until the post is deleted', async () => {
    const author = await kith.member();
    const post = await published(author, [await samples.phoneJpeg()]);
    const [{ id, url, thumbnailUrl, status, width, height }] = post.media;
    const { bytes, headers } = await fetchFile(url);

    expect([status, headers.get('content-type')]).to.deep.equal(['Ready', 'image/jpeg']);
    expect(await sharp(bytes).metadata())
      .to.include({ width, height })
      .and.not.to.have.property('exif');
    expect(await samples.isUpright(bytes)).to.equal(true);
    expect(await samples.isUpright((await fetchFile(thumbnailUrl)).bytes)).to.equal(true);
    expect(await storedFor(id)).to.deep.equal(['display', 'thumbnail']);

    const part = await fetchFile(url, { range: 'bytes=10-19' });
    expect([part.status, part.headers.get('content-range')]).to.deep.equal([
      206,
      `bytes 10-19/${bytes.length}`,
    ]);
    expect(part.bytes).to.deep.equal(bytes.subarray(10, 20));
    expect((await fetchFile(url, { range: 'bytes=-5' })).bytes).to.deep.equal(bytes.subarray(-5));
    expect(await statusOf(fetchFile(url, { range: `bytes=${bytes.length}-` }))).to.equal(416);

    await dataOf(author.delete(`/api/Post/${post.id}`));
    expect(await statusOf(fetchFile(url))).to.equal(404);
    await kith.settled();
    expect(await storedFor(id)).to.deep.equal([]);
  });

  it('processes a video and an animation, keeps their order, and says once that the post is ready', async () => {
    const author = await kith.member();
    const post = await published(author, [await samples.phoneMov(), await samples.animatedWebp()]);
    const [video, animation] = post.media;

    expect(post.media.map(({ type, status }) => `${type} ${status}`)).to.deep.equal([
      'video Ready',
      'image Ready',
    ]);
    expect(video.durationSeconds).to.be.above(0);
    const mp4 = await samples.probed(await samples.asFile((await fetchFile(video.url)).bytes));
    expect(mp4.streams[0]).to.include({ codec_name: 'h264', width: video.width, height: video.height });
    expect(JSON.stringify(mp4)).not.to.include(samples.LOCATION);
    expect(await samples.isUpright((await fetchFile(video.thumbnailUrl)).bytes)).to.equal(true);
    expect((await sharp((await fetchFile(animation.url)).bytes).metadata()).pages).to.equal(4);
    expect(await notificationsOf(author, 'type=PostReady')).to.have.length(1);
  });

  it('marks a file that cannot be processed Failed, tells its owner and keeps nothing of it', async () => {
    const author = await kith.member();
    const { media } = await published(author, [await samples.brokenMp4()], ['caption', 'Oops']);
    expect(media[0]).to.include({ status: 'Failed', url: null });
    const [told] = await notificationsOf(author, 'type=General');
    expect(JSON.parse(told.actionData)).to.include({ kind: 'mediaFailed', mediaId: media[0].id });
    expect(await notificationsOf(author, 'type=PostReady')).to.deep.equal([]);
    expect(await storedFor(media[0].id)).to.deep.equal([]);
  });

  it('refuses what is too large, too many, unsupported or cut off, by name, and leaves no file', async () => {
    const author = await kith.member();
    const photo = await samples.jpeg(400, 300);
    for (const [files, cause] of [
      [[Buffer.concat([photo, Buffer.alloc(300_000)])], /too large/],
      [[photo, photo, photo, photo], /Too many/],
      [[photo, samples.pdf()], /PDF/],
      [[Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>')], /JPEG/],
      [[samples.cutOff(photo)], /cut off/],
    ]) {
      const { status, error } = await send(author, files);
      expect(status).to.equal(400);
      expect(error.details.mediaFiles[0]).to.match(cause);
    }
    expect(await statusOf(send(author, [photo], ['visibility', 'Everyone']))).to.equal(400);
    expect(scratchFiles()).to.deep.equal([]);
    expect(await kith.sql('select from media where owner_id = $1', [author.id])).to.deep.equal([]);
  });

  it('leaves no file when an upload is abandoned', async () => {
    const author = await kith.member();
    const headers = {
      authorization: `Bearer ${author.token}`,
      'content-type': 'multipart/form-data; boundary=b',
    };
    const upload = request(`${kith.url}/api/Post/users/${author.id}`, { method: 'POST', headers });
    upload.write('--b\r\nContent-Disposition: form-data; name="mediaFiles"; filename="a.jpg"\r\n\r\n');
    upload.write(Buffer.concat([await samples.jpeg(), Buffer.alloc(50_000)]));
    await eventually(() => expect(scratchFiles()).to.have.length(1));
    await once(upload.destroy(), 'error');
    await eventually(() => expect(scratchFiles()).to.deep.equal([]));
  });

  it('makes one post with one file from a retried upload', async () => {
    const author = await kith.member();
    const photo = await samples.jpeg();
    const retry = () =>
      dataOf(
        author.post(`/api/Post/users/${author.id}`, formOf(['mediaFiles', photo]), {
          'idempotency-key': 'k',
        }),
      );
    const [first, second] = await Promise.all([retry(), retry()]);
    expect(second).to.deep.equal(first);
    expect(await kith.sql('select from media where owner_id = $1', [author.id])).to.have.length(1);
  });

  it('refuses an address that was changed or has expired, or whose holder has lost the right', async () => {
    const [author, friend, stranger] = await kith.members('author', 'friend', 'stranger');
    await befriend(author, friend);
    const post = await published(author, [await samples.png()], ['visibility', 'Friends']);
    const [{ id, url }] = (await reread(friend, post)).media;

    expect(await statusOf(fetchFile(url))).to.equal(200);
    for (const changed of [
      url.replace(friend.id, author.id),
      url.replace('expires=', 'expires=1'),
      url.slice(0, -1),
    ]) {
      expect(await statusOf(fetchFile(changed))).to.equal(403);
    }
    expect(await statusOf(fetchFile(url.replace('/display', '/original')))).to.equal(400);
    expect(await statusOf(stranger.get(`/api/media/${id}`))).to.equal(404);
    expect(await statusOf(friend.delete(`/api/media/${id}`))).to.equal(403);

    await block(author, friend);
    expect(await statusOf(fetchFile(url))).to.equal(404);
    kith.clock.advance(15 * MINUTE + 1000);
    expect(await statusOf(fetchFile(post.media[0].url))).to.equal(403);
    expect(await statusOf(fetchFile((await dataOf(author.get(`/api/media/${id}`))).url))).to.equal(200);
  });

  it('gives the same address for a while, so that it can be cached', async () => {
    const author = await kith.member();
    const post = await published(author, [await samples.png()]);
    const urls = new Set();
    for (let minute = 0; minute < 6; minute++, kith.clock.advance(MINUTE))
      urls.add((await reread(author, post)).media[0].url);
    expect(urls.size).to.be.at.most(2);
  });

  it('shows an avatar wherever its member appears, and erases the one it replaces', async () => {
    const [member, friend] = await kith.members('member', 'friend');
    await befriend(member, friend);
    const setPicture = async (slot, file) =>
      member.post(`/api/Authentication/${slot}`, formOf(['file', await file]));
    const first = (await dataOf(setPicture('avatar', samples.phoneJpeg()))).avatarUrl;
    expect(await samples.isUpright((await fetchFile(first)).bytes)).to.equal(true);

    await dataOf(setPicture('avatar', samples.png()));
    const { wallpaperUrl } = await dataOf(setPicture('wallpaper', samples.jpeg()));
    const [{ avatarUrl }] = (await dataOf(friend.get('/api/Friendship/friends'))).items;
    expect(
      await Promise.all([first, avatarUrl, wallpaperUrl].map((url) => statusOf(fetchFile(url)))),
    ).to.deep.equal([404, 200, 200]);
    expect(await statusOf(setPicture('avatar', samples.mp4()))).to.equal(400);
    await kith.settled();
    expect(await storedFor(new URL(first).pathname.split('/')[2])).to.deep.equal([]);
  });

  it("keeps a file of a member's own, for them alone, and reports on processing to admins", async () => {
    const [owner, other] = await kith.members('owner', 'other');
    const { id } = await dataOf(owner.post('/api/media', formOf(['file', await samples.png()])));
    await kith.settled();
    expect(await dataOf(owner.get(`/api/media/${id}`))).to.include({
      status: 'Ready',
      width: 96,
      height: 64,
    });
    expect(await statusOf(other.get(`/api/media/${id}`))).to.equal(404);

    const { queueDepth, kinds } = await dataOf((await kith.staff()).get('/api/media/performance'));
    expect([queueDepth, kinds[0].processed > 0]).to.deep.equal([0, true]);
    expect(await statusOf(owner.get('/api/media/performance'))).to.equal(403);
    expect(await statusOf(owner.delete(`/api/media/${id}`))).to.equal(204);
    expect(await statusOf(owner.get(`/api/media/${id}`))).to.equal(404);
  });

  it('sweeps away what a crash has orphaned, and nothing else', async () => {
    const author = await kith.member();
    const kept = (await published(author, [await samples.png()])).media[0].id;
    const foreign = randomUUID();
    await kith.services.blobs.put(`${foreign}.original`, {
      stream: Readable.from([Buffer.from('x')]),
      size: 1,
    });
    const file = { path: await samples.asFile(await samples.png()), kind: 'image', size: 1 };
    const holder = { use: 'Post', itemId: foreign, itemStream: `post-${foreign}` };
    const crashing = {
      ...newCommand(kith.services, author.id),
      beforeAppend: () => Promise.reject(new Error('Crash')),
    };
    await rejection(storeMedia(crashing, [file], holder));
    const neverRecorded = idFor(crashing, 'media 0');
    expect(await storedFor(neverRecorded)).to.deep.equal(['original']);
    const [neverClaimed] = await storeMedia(newCommand(kith.services, author.id), [file], holder);
    await kith.settled();

    kith.clock.advance(DAY);
    await kith.runSchedules();
    await kith.runWaitingJobs();
    expect(await Promise.all([foreign, neverRecorded, neverClaimed, kept].map(storedFor))).to.deep.equal([
      ['original'],
      [],
      [],
      ['display', 'thumbnail'],
    ]);
  });

  it('tells apps where media lives', async () => {
    const { storageUrl, hubs, limits } = await dataOf(kith.anonymous.get('/api/mobile/bootstrap'));
    expect([storageUrl, hubs.includes('/hubs/chat'), limits.filesPerPost]).to.deep.equal([
      `${kith.url}/media`,
      true,
      3,
    ]);
  });

  it('finishes after a restart what no worker had got to, and without ffmpeg refuses only videos', async () => {
    const author = await kith.member();
    await kith.restart({ FFMPEG_PATH: '/nowhere/ffmpeg' }, ['api', 'projector']);
    const { status, error } = await send(author, [await samples.mp4()]);
    expect([status, /install ffmpeg/.test(error.message)]).to.deep.equal([503, true]);
    const post = await dataOf(send(author, [await samples.jpeg()]));
    expect(post.media[0]).to.include({ status: 'Processing', url: null });

    await kith.restart();
    await kith.settled();
    expect((await reread(author, post)).media[0].status).to.equal('Ready');
  });
});
