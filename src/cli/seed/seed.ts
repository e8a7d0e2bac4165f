import pMap from 'p-map';
import { hashPassword, register } from '../../commands/accounts/members.ts';
import { type Command, newCommand } from '../../commands/engine/command.ts';
import { answerFriendRequest, sendFriendRequest } from '../../commands/friendships/relationships.ts';
import { addComment } from '../../commands/posts/comments.ts';
import { createPost } from '../../commands/posts/posts.ts';
import { react } from '../../commands/posts/reactions.ts';
import { completeNames } from '../../domain/accounts/member.ts';
import { REACTIONS } from '../../domain/posts/reaction.ts';
import { reactedUpTo } from '../../jobs/engine/checkpoints.ts';
import { pause } from '../../platform/concurrency/background.ts';
import type { Services } from '../../services.ts';
import { withProgress } from '../progress.ts';
import type { Graph } from './edge-list.ts';
import { inventCaption, inventComment, type Picker } from './invention.ts';

export interface Plan {
  readonly graph: Graph;
  readonly posts: number;
  readonly password: string;
  readonly pick: Picker;
}

const CONCURRENCY = 200;
const POSTS_FOR_EACH_COMMENT = 10;

export const emailOf = (member: number): string => `user${member}@example.com`;

export function friendsByMember({ members, friendships }: Graph): Map<number, number[]> {
  const friends = new Map(members.map((member): [number, number[]] => [member, []]));
  for (const [a, b] of friendships) {
    friends.get(a)?.push(b);
    friends.get(b)?.push(a);
  }
  return friends;
}

async function untilReactorsCatchUp({ db, core }: Services, signal: AbortSignal): Promise<void> {
  while ((await reactedUpTo(db)) < core.position) {
    signal.throwIfAborted();
    await pause(100, signal);
  }
}

/** Fills the service through the same commands that the API runs. */
export async function seed(
  services: Services,
  { graph, posts, password, pick }: Plan,
  signal: AbortSignal,
): Promise<void> {
  const step = <Item, Result>(
    label: string,
    items: readonly Item[],
    work: (item: Item) => Promise<Result>,
  ): Promise<Result[]> =>
    withProgress(label, items.length, (advance) =>
      pMap(items, (item) => work(item).finally(advance), { concurrency: CONCURRENCY, signal }),
    );
  const friends = friendsByMember(graph);
  const friendOf = (member: number): number => pick(friends.get(member) ?? []);

  // Everyone has the same known password, so hashing it once loses nothing.
  const passwordHash = await hashPassword(password);
  const ids = new Map(
    await step('Members', graph.members, async (member): Promise<[number, string]> => {
      const identity = {
        email: emailOf(member),
        username: `user${member}`,
        ...completeNames({ fullName: `User ${member}` }),
      };
      return [member, await register(newCommand(services, undefined), identity, passwordHash)];
    }),
  );
  const as = (member: number): Command => newCommand(services, ids.get(member) as string);

  await step('Friendships', graph.friendships, async ([a, b]) => {
    const { friendshipId } = await sendFriendRequest(as(a), as(b).actorId);
    await answerFriendRequest(as(b), friendshipId, 'accept');
  });

  // Everyone posts once; after that, the better connected post more.
  const ends = graph.friendships.flat();
  const authors = Array.from({ length: posts }, (_, index) => graph.members[index] ?? pick(ends));
  const written = await step('Posts', authors, async (author) => {
    const visibility = pick(['Public', 'Public', 'Friends'] as const);
    return {
      author,
      id: await createPost(as(author), { caption: inventCaption(pick), visibility, taggedUserIds: [] }),
    };
  });

  const picked = (count: number): typeof written => Array.from({ length: count }, () => pick(written));
  await step('Reactions', picked(posts / 2), ({ author, id }) =>
    react(as(friendOf(author)), { kind: 'Post', id }, pick(REACTIONS)),
  );
  await step('Comments', picked(posts / POSTS_FOR_EACH_COMMENT), ({ author, id }) =>
    addComment(as(friendOf(author)), { postId: id, content: inventComment(pick) }),
  );
  await step('Notifications', [services], () => untilReactorsCatchUp(services, signal));
}
