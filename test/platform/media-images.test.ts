import { readFile } from 'node:fs/promises';
import { expect } from 'chai';
import sharp from 'sharp';
import { UnreadableMedia } from '../../src/platform/media/errors.ts';
import { processImage, screeningPixels } from '../../src/platform/media/images.ts';
import { rejection } from '../support/eventually.ts';
import * as media from '../support/media.ts';
import { scratchFolder } from '../support/postgres.ts';

const processed = async (bytes) => processImage(await media.asFile(bytes), await scratchFolder());
const flat = (background) => sharp({ create: { width: 32, height: 32, channels: 3, background } });

describe('images', () => {
  it("turns a phone's photo upright and strips it", async () => {
    const photo = await media.phoneJpeg();
    expect(await sharp(photo).metadata()).to.include({ orientation: 6, width: 96 });
    expect(photo.includes(media.CAMERA)).to.equal(true);
    for (const rendition of Object.values(await processed(photo))) {
      expect(rendition).to.include({ contentType: 'image/jpeg', width: 64, height: 96 });
      expect(await media.isUpright(rendition.path)).to.equal(true);
      expect(await sharp(rendition.path).metadata()).not.to.have.any.keys(
        'exif',
        'xmp',
        'icc',
        'orientation',
      );
      expect((await readFile(rendition.path)).includes(media.CAMERA)).to.equal(false);
    }
  });

  it('bounds the size, even of a sliver', async () => {
    const { display, thumbnail } = await processed(media.jpeg(4000, 3000));
    expect(display).to.include({ width: 2048, height: 1536 });
    expect(thumbnail).to.include({ width: 480, height: 360 });
    expect((await processed(media.png(20_000, 2))).display).to.include({ width: 16_383, height: 2 });
  });

  it('converts wide-gamut, 16-bit and CMYK colours to sRGB', async () => {
    const colour = { r: 200, g: 60, b: 70 };
    for (const [name, source, tolerance] of [
      ['P3', flat(colour).withIccProfile('p3').jpeg(), 5],
      ['16 bits', flat(colour).toColourspace('rgb16').png(), 5],
      ['P3 in 16 bits', flat(colour).toColourspace('rgb16').withIccProfile('p3').png(), 5],
      ['CMYK', flat(colour).withIccProfile('cmyk').toColourspace('cmyk').jpeg(), 25],
    ]) {
      const [pixel] = await media.topAndBottom((await processed(source.toBuffer())).display.path);
      expect(media.isNear(pixel, Object.values(colour), tolerance), `${name}: ${pixel}`).to.equal(true);
    }
  });

  it('keeps transparency', async () => {
    for (const { path } of Object.values(await processed(media.transparentPng()))) {
      expect((await media.topAndBottom(path)).map((pixel) => pixel[3])).to.eql([255, 0]);
    }
  });

  for (const format of ['gif', 'webp']) {
    it(`keeps a ${format} moving, with a still thumbnail`, async () => {
      const { display, thumbnail } = await processed(media.animation(format));
      expect(display).to.include({ contentType: 'image/webp', width: 48, height: 32 });
      expect(await sharp(display.path).metadata()).to.deep.include({
        pages: 4,
        loop: 0,
        delay: [80, 80, 80, 80],
      });
      expect(await sharp(thumbnail.path).metadata())
        .to.include({ height: 32 })
        .and.not.have.property('pages');
    });
  }

  it('shrinks a large animation, and keeps its frames', async () => {
    const { display } = await processed(media.animation('gif', { frames: 3, width: 2560, height: 100 }));
    expect(display).to.include({ width: 2048, height: 80 });
    expect(await sharp(display.path).metadata()).to.include({ pages: 3, height: 80 });
  });

  it('refuses an endless animation', async () => {
    const error = await rejection(processed(media.animation('gif', { frames: 2001, width: 2, height: 2 })));
    expect(error).to.be.instanceOf(UnreadableMedia);
    expect(error.message).to.include('2000 frames');
  });

  it('tells a bad file from a passing fault', async () => {
    for (const bad of [
      Buffer.from('text'),
      media.cutOff(await media.heic(), 0.6),
      media.cutOff(await media.jpeg(900, 900)),
    ]) {
      expect(await rejection(processed(bad))).to.be.instanceOf(UnreadableMedia);
    }
    const [good, folder] = [await media.asFile(media.jpeg()), await scratchFolder()];
    expect(await rejection(processImage(`${good}-gone`, folder))).to.include({ code: 'ENOENT' });
    expect(await rejection(processImage(good, `${folder}-gone`))).to.include({ code: 'ENOENT' });
  });

  it('gives the screening model upright RGB pixels, whatever the source', async () => {
    const grey = flat('grey').ensureAlpha(0.5).toColourspace('grey16').png().toBuffer();
    for (const source of [grey, media.transparentPng()]) {
      const frames = await screeningPixels(await media.asFile(source));
      expect(frames.map((frame) => frame.length)).to.eql([224 * 224 * 3]);
    }
    const [frame] = await screeningPixels(await media.asFile(media.phoneJpeg()));
    const image = await sharp(frame, { raw: { width: 224, height: 224, channels: 3 } })
      .png()
      .toBuffer();
    expect(await media.isUpright(image)).to.equal(true);
  });

  it('screens frames from all over an animation', async () => {
    const frames = await screeningPixels(await media.asFile(media.animation('webp', { frames: 21 })));
    expect(frames.map((frame) => Math.round(frame[0] / 64))).to.eql([0, 1, 2, 3, 4]);
  });
});
