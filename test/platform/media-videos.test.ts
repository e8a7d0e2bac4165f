import { chmod, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { Unavailable } from '../../src/platform/errors.ts';
import { UnreadableMedia } from '../../src/platform/media/errors.ts';
import { hasFfmpeg } from '../../src/platform/media/ffmpeg.ts';
import { processVideo } from '../../src/platform/media/videos.ts';
import { eventually, rejection } from '../support/eventually.ts';
import * as media from '../support/media.ts';
import { scratchFolder } from '../support/postgres.ts';

const OPTIONS = { ffmpegPath: 'ffmpeg', timeLimitMs: 50_000 };

const processed = async (bytes, options) =>
  processVideo(await media.asFile(bytes), await scratchFolder(), { ...OPTIONS, ...options });

/** A stand-in for ffmpeg and ffprobe that runs this script in their folder. */
async function standIn(script) {
  const folder = await scratchFolder();
  for (const name of ['ffmpeg', 'ffprobe']) {
    await writeFile(join(folder, name), `#!/bin/sh\ncd "$(dirname "$0")"\n${script}\n`);
    await chmod(join(folder, name), 0o700);
  }
  return { folder, ffmpegPath: join(folder, 'ffmpeg') };
}

describe('videos', () => {
  it("makes a phone's MOV an upright MP4 that streams and tells no location", async () => {
    const mov = await media.phoneMov();
    expect(mov.includes(media.LOCATION) && mov.includes(media.CAMERA)).to.equal(true);
    const { display, thumbnail, durationSeconds } = await processed(mov);
    expect(display).to.include({ contentType: 'video/mp4', width: 64, height: 96 });
    expect(thumbnail).to.include({ contentType: 'image/jpeg', width: 64, height: 96 });
    expect(await media.isUpright(thumbnail.path)).to.equal(true);
    expect(durationSeconds).to.be.closeTo(1, 0.15);

    const { streams, format } = await media.probed(display.path);
    expect(streams.map((stream) => stream.codec_name)).to.eql(['h264', 'aac']);
    expect(streams[0]).to.include({ pix_fmt: 'yuv420p' }).and.not.have.property('side_data_list');
    expect(JSON.stringify(format.tags)).not.to.match(/location|48\.85/);
    const bytes = await readFile(display.path);
    expect(bytes.includes(media.CAMERA)).to.equal(false);
    expect(bytes.indexOf('moov')).to.be.within(0, bytes.indexOf('mdat'));
  });

  it("finds the length of a browser's recording", async () => {
    const webm = await media.recordedWebm();
    expect((await media.probed(await media.asFile(webm))).format).not.to.have.property('duration');
    expect((await processed(webm)).durationSeconds).to.be.closeTo(1, 0.15);
  });

  for (const [name, source, expected] of [
    ['odd sides', { width: 97, height: 65, flags: ['-pix_fmt', 'yuv444p'] }, { width: 96, height: 64 }],
    ['a large picture', { width: 200, height: 3840 }, { width: 100, height: 1920 }],
    ['wide pixels', { flags: ['-vf', 'setsar=2'] }, { width: 192, height: 64 }],
    ['a full colour range', { flags: ['-pix_fmt', 'yuvj420p'] }, {}],
    ['a single frame', { flags: ['-frames:v', '1'] }, { nb_frames: '1' }],
    ['240 frames a second', { flags: ['-r', '240'] }, { r_frame_rate: '60/1' }],
  ]) {
    it(`takes a silent video with ${name}`, async () => {
      const { display, thumbnail } = await processed(media.mp4({ ...source, sound: false }));
      const { streams } = await media.probed(display.path);
      expect(streams).to.have.length(1);
      expect(streams[0]).to.include({ ...expected, pix_fmt: 'yuv420p' });
      expect(await media.isUpright(thumbnail.path)).to.equal(true);
    });
  }

  // One dull red, encoded by the formulas of BT.2100. In BT.709 it is 150, 80, 60.
  for (const [transfer, colour] of [
    ['arib-std-b67', '0x744e3a'],
    ['smpte2084', '0x6b5647'],
  ]) {
    it(`brings HDR (${transfer}) down to the same colour, with an ffmpeg that has no zscale`, async () => {
      const tags = ['-color_primaries', 'bt2020', '-color_trc', transfer, '-colorspace', 'bt2020nc'];
      const source = `color=${colour}:size=64x64:duration=0.2,format=rgb24,scale=out_color_matrix=bt2020,format=yuv420p10le,setparams=color_primaries=bt2020:color_trc=${transfer}`;
      const hdr = media.ffmpegOutput('-f', 'lavfi', '-i', source, '-c:v', 'libx264', ...tags, '-f', 'mp4');
      const withoutZscale = await standIn(
        'case "$*" in *zscale*|*-filters*) exit 0;; esac; exec "$(basename "$0")" "$@"',
      );
      const { display } = await processed(hdr, withoutZscale);
      expect((await media.probed(display.path)).streams[0]).to.include({
        pix_fmt: 'yuv420p',
        color_transfer: 'bt709',
      });
      const pixels = await media.ffmpegOutput(
        '-i',
        display.path,
        '-frames:v',
        '1',
        '-pix_fmt',
        'rgb24',
        '-f',
        'rawvideo',
      );
      for (const [channel, value] of [150, 80, 60].entries()) expect(pixels[channel]).to.be.closeTo(value, 5);
    });
  }

  it('calls damage, mere sound and other containers unreadable', async () => {
    const sound = media.ffmpegOutput('-f', 'lavfi', '-i', 'sine=duration=1', '-f', 'mp4');
    const avi = media.ffmpegOutput('-f', 'lavfi', '-i', 'color=size=32x32:duration=1', '-f', 'avi');
    for (const bad of [await media.brokenMp4(), media.cutOff(await media.mp4()), sound, avi]) {
      expect(await rejection(processed(bad))).to.be.instanceOf(UnreadableMedia);
    }
  });

  it("does not blame the file for the server's faults", async () => {
    const video = await media.mp4();
    for (const script of ['kill -9 $$', 'exit 255', 'echo "No space left on device" >&2; exit 1']) {
      expect(await rejection(processed(video, await standIn(script))), script).to.be.instanceOf(Unavailable);
    }
    const gone = join(await scratchFolder(), 'gone');
    expect(await rejection(processVideo(await media.asFile(video), gone, OPTIONS))).to.be.instanceOf(
      Unavailable,
    );
  });

  it('stops at the time limit, or when told to', async () => {
    const slow = await standIn('exec sleep 100');
    const late = await rejection(processed(media.brokenMp4(), { ...slow, timeLimitMs: 50 }));
    expect(late).to.be.instanceOf(Unavailable);
    expect(late.message).to.include('within 50 ms');

    const { folder, ffmpegPath } = await standIn('touch started; exec sleep 100');
    const controller = new AbortController();
    const stopped = rejection(processed(media.brokenMp4(), { ffmpegPath, signal: controller.signal }));
    await eventually(async () => expect(await readdir(folder)).to.include('started'));
    controller.abort();
    expect(await stopped).to.equal(controller.signal.reason);
  });

  it('knows whether ffmpeg is there, and says what to install', async () => {
    const ffmpegPath = join(await scratchFolder(), 'ffmpeg');
    expect(await hasFfmpeg('ffmpeg')).to.equal(true);
    expect(await hasFfmpeg(ffmpegPath)).to.equal(false);
    const error = await rejection(processed(media.brokenMp4(), { ffmpegPath }));
    expect(error).to.be.instanceOf(Unavailable);
    expect(error.message).to.include('apt install ffmpeg');
  });
});
