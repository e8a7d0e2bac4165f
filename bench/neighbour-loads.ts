import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import sharp from 'sharp';
import { LINK_MAIL_JOB } from '../src/commands/accounts/mailed-links.ts';
import { createBlog } from '../src/commands/blogs/blogs.ts';
import { createGroup } from '../src/commands/chat/groups.ts';
import { notify } from '../src/commands/notifications.ts';
import { enqueue, job } from '../src/platform/queue/queue.ts';
import { like } from '../test/support/actions.ts';
import { conversationUrl, say } from '../test/support/chat.ts';
import { dataOf } from '../test/support/client.ts';
import { connect } from '../test/support/hubs.ts';
import { serve } from '../test/support/loopback.ts';
import { ffmpegOutput, formOf } from '../test/support/media.ts';
import { inBulk, times } from './world.ts';

// Each gets ready, and gives what is played while the bystanders are timed. That may give a way to clean up.

export const upload = (member, files) =>
  dataOf(member.post(`/api/Post/users/${member.id}`, formOf(...files.map((file) => ['mediaFiles', file]))));

async function groupOf(world, [owner, ...others]) {
  await inBulk(others, (other) => world.befriend(owner, other));
  const ids = others.map(({ id }) => id);
  return { id: await createGroup(world.as(owner), 'Everyone', ids) };
}

function posting(member, files) {
  return async () => {
    const post = await upload(member, files);
    return () => dataOf(member.delete(`/api/Post/${post.id}`));
  };
}

export const loads = {
  async 'Came online with 25,000 unread, and got 300 likes'({ world, member, crowd }) {
    await inBulk(times(25_000, Number), (number) =>
      notify(world.as(member), {
        type: 'General',
        memberId: member.id,
        senderId: crowd[number % 300].id,
        context: { number },
      }),
    );
    const post = await world.write(member);
    return async () => {
      const hub = await connect(member);
      await Promise.all(crowd.map((fan) => like(fan, post)));
      await hub.heard('NotificationCountUpdated', (count) => count >= 25_300);
      return hub.stop;
    };
  },

  async '200 members left one group chat at once'({ world, member, crowd }) {
    const group = await groupOf(world, [member, ...crowd.slice(0, 255)]);
    const leave = (leaver) => dataOf(leaver.delete(`/api/Chat/groups/${group.id}/members/${leaver.id}`));
    return async () => void (await Promise.all(crowd.slice(0, 200).map(leave)));
  },

  async '256 members read one group message'({ world, member, crowd }) {
    const readers = [member, ...crowd.slice(0, 255)];
    const group = await groupOf(world, readers);
    await say(member, group);
    const hubs = await inBulk(readers, (reader) => connect(reader, '/hubs/chat'));
    return async () => {
      await Promise.all(readers.map((reader) => dataOf(reader.post(`${conversationUrl(group.id)}/read`))));
      return () => Promise.all(hubs.map((hub) => hub.stop()));
    };
  },

  async 'Published a long blog, which was read 100 times'({ member, anonymous }) {
    const content = '- *a* [b](https://example.com) **c**\n'.repeat(2600);
    return async () => {
      const { id } = await dataOf(member.post('/api/Blog', { title: 'Long', content, status: 'Published' }));
      for (let reads = 0; reads < 100; reads++) await dataOf(anonymous.get(`/api/Blog/${id}`));
    };
  },

  async 'Paused five export downloads'({ world, member, url }) {
    const draft = () => ({
      title: 'Noise',
      summary: '',
      tags: [],
      status: 'Draft',
      content: randomBytes(72_000).toString('base64'),
    });
    await inBulk(times(150, draft), (blog) => createBlog(world.as(member), blog));
    const start = () =>
      get(`${url}/api/Authentication/export`, { headers: { authorization: `Bearer ${member.token}` } });
    return async () => {
      const downloads = times(5, start);
      await Promise.all(downloads.map((download) => once(download, 'response')));
      return () => downloads.map((download) => download.destroy());
    };
  },

  async 'Posted ten 120-megapixel JPEGs'({ member }) {
    const create = { width: 12_000, height: 10_000, channels: 3, background: 'peachpuff' };
    return posting(member, Array(10).fill(await sharp({ create }).jpeg({ progressive: true }).toBuffer()));
  },

  async 'The mail server and six webhooks went silent'({ world, member, crowd, admin }) {
    const receiver = await serve(createServer(), () => 'silence');
    const webhook = (index) => ({
      url: `http://127.0.0.1:${receiver.port}/${index}`,
      events: ['post.created'],
      secret: 'x'.repeat(32),
    });
    await inBulk(times(6, webhook), (each) => dataOf(admin.post('/api/webhooks', each)));
    const resets = crowd
      .slice(0, 12)
      .map(({ id }) => job(LINK_MAIL_JOB, { purpose: 'reset-password', memberId: id }));
    return async () => {
      await Promise.all([enqueue(world.services.db, resets), ...times(3, () => world.write(member))]);
      return receiver.stop;
    };
  },

  async 'Posted a minute of video'({ member }) {
    const source = ['-f', 'lavfi', '-i', 'testsrc=duration=60:size=1280x720:rate=30'];
    return posting(member, [
      await ffmpegOutput(...source, '-preset', 'ultrafast', '-pix_fmt', 'yuv420p', '-f', 'mp4'),
    ]);
  },
};
