import { expect } from 'chai';
import { SECOND } from '../../src/platform/clock.ts';
import { befriend, comment, feed, idsOf, like, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

const DEFAULT_LIMIT = 1000;
const STEP_SECONDS = 20;

describe('an hour of steady browsing', () => {
  const kith = useService({ RATE_LIMIT_USER: String(DEFAULT_LIMIT) });

  it('uses less than half of the default limit', async () => {
    const [reader, friend] = await kith.members('reader', 'friend');
    await befriend(friend, reader);
    const post = await write(friend);
    const get = (...paths) => Promise.all(paths.map((path) => dataOf(reader.get(path))));
    const screens = [
      [
        20,
        async () =>
          dataOf(
            reader.post('/api/Post/views', { postIds: idsOf(await feed(reader, 'includePreviews=true')) }),
          ),
      ],
      [60, () => get(`/api/Post/${post.id}`, `/api/Comment/post/${post.id}?includeReplies=true&sort=top`)],
      [60, () => like(reader, post)],
      [180, () => get(`/api/Authentication/user/${friend.id}`, `/api/Post/users/${friend.id}/posts`)],
      [300, () => get('/api/notification/grouped', '/api/badges', '/api/story/tray')],
      [300, () => comment(reader, post)],
      [900, () => get('/api/Authentication/me', '/api/badges')],
    ];
    for (let second = 0; second < 3600; second += STEP_SECONDS) {
      if (second > 0) kith.clock.advance(STEP_SECONDS * SECOND);
      if (second % 600 === 0) reader.token = (await kith.logIn(reader)).token;
      await Promise.all(screens.map(([every, open]) => second % every === 0 && open()));
    }
    const { headers } = await reader.get('/api/badges');
    const used = DEFAULT_LIMIT - Number(headers.get('x-ratelimit-remaining'));
    expect(used).to.be.within(400, DEFAULT_LIMIT / 2 - 1);
  });
});
