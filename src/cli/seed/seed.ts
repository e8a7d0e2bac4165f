import { hashPassword, register } from '../../commands/accounts/members.ts';
import { backdated, newCommand } from '../../commands/engine/command.ts';
import { answerFriendRequest, sendFriendRequest } from '../../commands/friendships/relationships.ts';
import { addComment } from '../../commands/posts/comments.ts';
import { createPost } from '../../commands/posts/posts.ts';
import { react } from '../../commands/posts/reactions.ts';
import { completeNames } from '../../domain/accounts/member.ts';
import { reactedUpTo } from '../../jobs/engine/checkpoints.ts';
import { DAY, earlier } from '../../platform/clock.ts';
import { pause } from '../../platform/concurrency/background.ts';
import { mediaThroughput } from '../../projections/media/queries.ts';
import type { Services } from '../../services.ts';
import { type Community, communityOf, stepsUntil } from './community.ts';
import type { Graph } from './edge-list.ts';
import { inventCaption, inventComment, type Picker } from './invention.ts';
import { nameOf } from './people.ts';
import { POSTS } from './samples.ts';
import { SAMPLES_SPAN, seedShowcase } from './showcase.ts';

export interface Plan {
  readonly graph: Graph;
  readonly posts: number;
  readonly password: string;
  readonly pick: Picker;
  /** Whether to add pictures, stories, chats and the rest, around member 1. */
  readonly hasShowcase: boolean;
}

const POSTS_FOR_EACH_COMMENT = 10;
const JOINED_AGO = 30 * DAY;
const HISTORY = 7 * DAY;
const REACTIONS = ['Like', 'Like', 'Like', 'Love', 'Haha', 'Wow'] as const;

export const emailOf = (member: number): string => `user${member}@example.com`;

export function friendsByMember({ members, friendships }: Graph): Map<number, number[]> {
  const friends = new Map(members.map((member): [number, number[]] => [member, []]));
  for (const [a, b] of friendships) {
    friends.get(a)?.push(b);
    friends.get(b)?.push(a);
  }
  return friends;
}

async function until(isDone: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
  while (!(await isDone())) {
    signal.throwIfAborted();
    await pause(100, signal);
  }
}

async function seedHistory(
  { as, pick, friends, step }: Community,
  graph: Graph,
  posts: number,
): Promise<void> {
  const friendOf = (member: number): number => pick(friends.get(member) ?? []);

  // Everyone posts once; after that, the better connected post more.
  const ends = graph.friendships.flat();
  const authors = Array.from({ length: posts }, (_, index) => graph.members[index] ?? pick(ends));
  const written = await step('Posts', authors, async (author, index) => {
    const age = HISTORY - ((HISTORY - SAMPLES_SPAN) * (index + 1)) / posts;
    const visibility = pick(['Public', 'Public', 'Friends'] as const);
    const id = await createPost(as(author, age), {
      caption: inventCaption(pick),
      visibility,
      taggedUserIds: [],
    });
    return { author, id, answeredAgo: age - SAMPLES_SPAN / 2 };
  });

  const picked = (count: number): typeof written => Array.from({ length: count }, () => pick(written));
  await step('Reactions', picked(posts / 2), ({ author, id, answeredAgo }) =>
    react(as(friendOf(author), answeredAgo), { kind: 'Post', id }, pick(REACTIONS)),
  );
  await step('Comments', picked(posts / POSTS_FOR_EACH_COMMENT), ({ author, id, answeredAgo }) =>
    addComment(as(friendOf(author), answeredAgo), { postId: id, content: inventComment(pick) }),
  );
}

/** Fills the service through the same commands that the API runs. */
export async function seed(services: Services, plan: Plan, signal: AbortSignal): Promise<void> {
  const { graph, posts, password, pick, hasShowcase } = plan;
  const { db, core, clock } = services;
  const step = stepsUntil(signal);
  const untilNotified = (): Promise<void> =>
    until(async () => (await reactedUpTo(db)) >= core.position, signal);

  // Everyone has the same known password, so hashing it once loses nothing.
  const passwordHash = await hashPassword(password);
  const joinedAt = earlier(clock.now(), JOINED_AGO);
  const ids = await step('Members', graph.members, async (member): Promise<[number, string]> => {
    const identity = {
      email: emailOf(member),
      username: `user${member}`,
      ...completeNames({ fullName: nameOf(member) }),
    };
    return [
      member,
      await register(backdated(newCommand(services, undefined), joinedAt), identity, passwordHash),
    ];
  });
  const community = communityOf(services, new Map(ids), {
    pick,
    step,
    untilNotified,
    friends: friendsByMember(graph),
  });
  const { as, idOf } = community;

  await step('Friendships', graph.friendships, async ([a, b]) => {
    const { friendshipId } = await sendFriendRequest(as(a, 2 * HISTORY), idOf(b));
    await answerFriendRequest(as(b, 2 * HISTORY), friendshipId, 'accept');
  });

  const samples = hasShowcase ? Math.min(posts, POSTS.length) : 0;
  await seedHistory(community, graph, posts - samples);
  if (hasShowcase) await seedShowcase(community, samples);

  const areProcessed = async (): Promise<boolean> =>
    (await mediaThroughput(db, clock.now())).every(({ waiting }) => waiting === 0);
  await step('Pictures', [db], () => until(areProcessed, signal));
  await step('Notifications', [db], untilNotified);
}
