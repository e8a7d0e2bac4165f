import { follow } from '../src/commands/friendships/relationships.ts';
import { measure } from './load.ts';
import * as operations from './operations.ts';
import { rebuild } from './rebuild.ts';
import { atLeast, atMost, heading, row } from './report.ts';
import { inBulk, ring, times, World } from './world.ts';

/** A member with very many friends, an author with very many followers, and a post with as many likes. */
async function addExtremes(world, share) {
  const crowd = await world.join(50_000 * share);
  const [popular, celebrity] = await world.signIn(await world.join(2));
  const friends = [...world.members, ...crowd].slice(0, 5000 * share - 1);
  await inBulk(friends, (friend) => world.befriend(friend, popular));
  await inBulk(times(20, () => friends.slice(world.members.length)).flat(), (friend) => world.write(friend));
  await inBulk(crowd, (fan) => follow(world.as(fan), celebrity.id));
  const hit = await world.write(celebrity);
  await inBulk(crowd, (fan) => world.like(fan, hit));
  return { popular, celebrity, hit, crowd };
}

/** Each member can like a post only once, so there must be enough of them for the whole measurement. */
function likesOf(post, members) {
  return () => ({ post, member: members.pop() });
}

/** `usual` holds the cost of each operation on the ordinary data. `share` scales everything down, for a trial. */
export async function large(usual, plan, share) {
  const world = await new World().create();
  try {
    await world.populate(ring(Math.max(2000 * share, 200), 50), 20);
    const { popular, celebrity, hit, crowd } = await addExtremes(world, share);
    const latecomers = await world.signIn(
      await world.join(2000 * (plan.seconds * plan.rounds + plan.warmUp)),
    );
    const service = await world.serve();

    heading('On large data', 'Cost', 'Times the usual', 'Target');
    async function compare(name, next, usualCost, target) {
      const { cost } = await measure(service, next, plan);
      row(name, cost.toFixed(1), (cost / usualCost).toFixed(2), atMost(cost / usualCost, target));
    }
    for (const { key, name, next } of operations.standard(world))
      await compare(`Ten times the data: ${name}`, next, usual[key], 1.5);
    await compare('5,000 friends: feed', operations.homeFeed({ members: [popular] }), usual.feed, 5);
    await compare('50,000 followers: a post', operations.newPost({ members: [celebrity] }), usual.post, 1.5);
    await compare('50,000 likes: one more', operations.like(likesOf(hit, latecomers)), usual.like, 1.5);

    // A like and its notification are two events.
    const likesMissing = Math.max(1_000_000 * share - Number(await world.services.store.head()), 0) / 2;
    await inBulk(
      times(likesMissing, (index) => index),
      (index) =>
        world.like(
          crowd[index % crowd.length],
          world.posts[(index * 7 + Math.floor(index / crowd.length)) % world.posts.length],
        ),
    );
    await world.settled();
    const { events, ceilingSeconds, seconds, peaks } = await rebuild(world);
    heading(
      'Rebuild of all read models',
      'Seconds',
      'Read plus upsert, seconds',
      'Ratio',
      'Peak MiB, first and second half',
      'Target',
    );
    row(
      `${events} events`,
      seconds.toFixed(1),
      ceilingSeconds.toFixed(1),
      (ceilingSeconds / seconds).toFixed(3),
      peaks.join(', '),
      atLeast(ceilingSeconds / seconds, 0.5),
    );
  } finally {
    await world.stop();
  }
}
