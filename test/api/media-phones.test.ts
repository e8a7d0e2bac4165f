import { expect } from 'chai';
import sharp from 'sharp';
import { DAY, HOUR } from '../../src/platform/clock.ts';
import { write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import * as samples from '../support/media.ts';
import { useService } from '../support/service.ts';

describe('media as phones make it', () => {
  const kith = useService();
  let ann;
  let bob;
  before(async () => {
    [ann, bob] = await kith.members('ann', 'bob');
  });

  const upload = async (file, ...fields) =>
    dataOf(ann.post('/api/media', samples.formOf(['file', await file], ...fields)));
  async function processed({ id }, reader = ann) {
    await kith.settled();
    const media = await dataOf(reader.get(`/api/media/${id}`));
    expect(media.status, media.failure).to.equal('Ready');
    return { ...media, ...(await kith.anonymous.get(media.url)), status: media.status };
  }

  it('shows HEIC and AVIF upright, in their colours, without location and with a blurhash', async () => {
    for (const file of [samples.heic(), samples.avif()]) {
      const { bytes, width, height, blurhash } = await processed(await upload(file));
      const [top] = await samples.topAndBottom(bytes);
      expect([
        width,
        height,
        await samples.isUpright(bytes),
        samples.isNear(top, [255, 0, 0], 12),
      ]).to.deep.equal([64, 96, true, true]);
      expect((await sharp(bytes).metadata()).exif).to.equal(undefined);
      expect(blurhash).to.have.length(28);
    }
  });

  it('takes a panorama with a trailer and no end marker, a long screenshot and an animated PNG', async () => {
    const panorama = Buffer.concat([
      (await samples.jpeg(600, 100)).subarray(0, -2),
      Buffer.alloc(3000, 'SEFT'),
    ]);
    expect(await samples.isUpright((await processed(await upload(panorama))).bytes)).to.equal(true);
    expect(await processed(await upload(samples.jpeg(1080, 12_000)))).to.include({
      width: 1080,
      height: 12_000,
    });
    expect(
      (await sharp((await processed(await upload(samples.animatedPng()))).bytes).metadata()).pages,
    ).to.equal(4);
  });

  it('keeps the sound of a video whose first track cannot be decoded', async () => {
    const { bytes } = await processed(await upload(samples.spatialMov()));
    const { streams } = await samples.probed(await samples.asFile(bytes));
    expect(streams.map(({ codec_name }) => codec_name)).to.deep.equal(['h264', 'aac']);
  });

  it('takes voice messages and documents in chat alone, and lets no browser show a document', async () => {
    const [voice, page] = [await samples.voiceWebm(), Buffer.from('<script>alert(1)</script>')];
    for (const file of [voice, page]) {
      expect(
        await statusOf(ann.post(`/api/Post/users/${ann.id}`, samples.formOf(['mediaFiles', file]))),
      ).to.equal(400);
      expect(await statusOf(ann.post('/api/media', samples.formOf(['file', file])))).to.equal(400);
    }
    const { id } = await upload(voice, ['purpose', 'message']);
    expect(await statusOf(ann.post(`/api/Post/users/${ann.id}`, { mediaIds: [id] }))).to.equal(400);
    const spoken = await dataOf(ann.post('/api/Chat/messages', { recipientId: bob.id, mediaIds: [id] }));
    const heard = await processed(spoken.media[0], bob);
    expect([spoken.type, heard.headers.get('content-type'), Math.round(heard.durationSeconds)]).to.deep.equal(
      ['audio', 'audio/mp4', 1],
    );

    const form = samples.formOf(['recipientId', bob.id]);
    form.append('files', new Blob([page], { type: 'text/html' }), 'résumé.html');
    const { bytes, headers, fileName } = await processed(
      (await dataOf(ann.post('/api/Chat/messages', form))).media[0],
      bob,
    );
    expect([bytes, fileName, headers.get('content-type')]).to.deep.equal([
      page,
      'résumé.html',
      'application/octet-stream',
    ]);
    expect(headers.get('content-disposition')).to.match(/^attachment;/);
  });

  it('attaches an upload once, to a post, comment or story of its owner, and drops it when it is edited out', async () => {
    const [first, second, third, fourth] = await Promise.all(
      [1, 2, 3, 4].map((n) => upload(samples.jpeg(), ['altText', `Photo ${n}`])),
    );
    expect(await statusOf(bob.post(`/api/Post/users/${bob.id}`, { mediaIds: [first.id] }))).to.equal(400);
    const post = await write(ann, '', { mediaIds: [first.id] });
    expect((await processed(post.media[0], bob)).altText).to.equal('Photo 1');
    expect(await statusOf(ann.post(`/api/Post/users/${ann.id}`, { mediaIds: [first.id] }))).to.equal(400);

    await dataOf(ann.put(`/api/Post/${post.id}`, { mediaIds: [second.id] }));
    const comment = await dataOf(ann.post('/api/Comment', { postId: post.id, mediaIds: [third.id] }));
    await dataOf(ann.post(`/api/Story/users/${ann.id}`, { mediaIds: [fourth.id], privacy: 'Public' }));
    for (const each of [second, comment.media[0], fourth]) await processed(each, bob);
    await dataOf(ann.delete(`/api/Post/${post.id}`));
    await kith.settled();
    expect(
      await kith.sql('select from kith_read.media where id = any($1)', [[first.id, second.id, third.id]]),
    ).to.deep.equal([]);
  });

  it("keeps a public file's address for the day, and ends it when the post is narrowed", async () => {
    kith.clock.advance(DAY - (kith.clock.now() % DAY) + HOUR);
    const post = await write(ann, '', { mediaIds: [(await upload(samples.jpeg())).id] });
    await kith.settled();
    const address = async () => (await dataOf(ann.get(`/api/Post/${post.id}`))).media[0].url;
    const first = await address();
    kith.clock.advance(20 * HOUR);
    expect([await address(), await statusOf(kith.anonymous.get(first))]).to.deep.equal([first, 200]);
    await dataOf(ann.put(`/api/Post/${post.id}`, { visibility: 'OnlyMe' }));
    expect([
      await statusOf(kith.anonymous.get(first)),
      await statusOf(kith.anonymous.get(await address())),
    ]).to.deep.equal([404, 200]);
  });
});
