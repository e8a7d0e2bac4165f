import { z } from 'zod';
import { follow, unfollow } from '../../commands/friendships/relationships.ts';
import { requireMember } from '../../projections/accounts/queries.ts';
import { listFollowers, listFollowing } from '../../projections/friendships/queries.ts';
import { FriendItem, PEOPLE_ORDER, presentPerson } from '../../wire/accounts.ts';
import { presentEach } from '../../wire/context.ts';
import { page } from '../http/lists.ts';
import { createdOrRepeated, noContent } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

function listRoute(side: 'followers' | 'following', summary: string, listSide: typeof listFollowers): Route {
  return route(`GET /api/Follow/{userId}/${side}`, {
    summary,
    access: 'User',
    reply: page(FriendItem, PEOPLE_ORDER),
    async handle(call) {
      await requireMember(call.view, call.params.userId);
      return presentEach(call, presentPerson, listSide(call.view, call.params.userId, call.paging));
    },
  });
}

export const followRoutes: Route[] = [
  route('POST /api/Follow/{userId}', {
    summary: "Follow a member's public posts",
    access: 'User',
    reply: createdOrRepeated(z.object({ isFollowing: z.boolean() })),
    handle: async ({ command, params }) => ({
      isNew: await follow(command, params.userId),
      data: { isFollowing: true },
    }),
  }),

  route('DELETE /api/Follow/{userId}', {
    summary: 'Stop following a member',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => unfollow(command, params.userId),
  }),

  listRoute('followers', "A member's followers", listFollowers),
  listRoute('following', 'Those whom a member follows', listFollowing),
];
