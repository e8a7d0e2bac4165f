import { expect } from 'chai';
import { runGroup } from '../../src/projections/engine/runner.ts';
import { groups } from '../../src/projections/index.ts';
import { health, kithProjections, littleWorld, untilHealthy } from '../projections/support.ts';
import { feed, idsOf, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

describe('a serving node whose read tables are dropped', () => {
  const kith = useService();

  it('answers 503, and serves the same as before once they are rebuilt, with no restart', async () => {
    const { author, friend, post } = await littleWorld(kith);
    const before = await dataOf(friend.get(`/api/Post/${post.id}`));
    // A projector would rebuild them at once.
    await kith.restart({}, ['api']);
    const head = await kith.services.store.head();
    await kith.sql('drop schema kith_read cascade');

    const answers = {
      health: await health(kith),
      feed: await friend.get(`/api/Post/feed/home?userId=${friend.id}`),
      post: await friend.get(`/api/Post/${post.id}`),
      'post, with no token': await kith.anonymous.get(`/api/Post/${post.id}`),
      write: await author.post(`/api/Post/users/${author.id}`, { caption: 'Refused' }),
    };
    for (const [name, { status, error, headers }] of Object.entries(answers)) {
      expect([status, error.code], name).to.deep.equal([503, 'SERVICE_UNAVAILABLE']);
      expect(Number(headers.get('retry-after')), name).to.be.above(0);
    }
    expect(answers.health.error.message).to.include('The read models are missing');
    expect(await kith.services.store.head()).to.equal(head);

    const { code, stderr } = await kithProjections(kith, 'rebuild', '--all');
    expect(code, stderr).to.equal(0);
    await untilHealthy(kith);
    expect(await dataOf(friend.get(`/api/Post/${post.id}`))).to.deep.equal(before);

    const projector = runGroup(kith.services, groups[0]);
    const fresh = await write(author).finally(() => projector.stop());
    expect(idsOf(await feed(friend, 'sort=recent'))).to.deep.equal([fresh.id, post.id]);
    await kith.restart();
  });
});
