import { z } from 'zod';
import { setPinned } from '../../commands/posts/posts.ts';
import { requireMember } from '../../projections/accounts/queries.ts';
import { listTab, type Tab } from '../../projections/posts/profile-queries.ts';
import { presentEach } from '../../wire/context.ts';
import { id } from '../../wire/fields.ts';
import { Post, presentPost } from '../../wire/posts.ts';
import { list } from '../http/lists.ts';
import { noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

function tabRoute(tab: Tab, summary: string): Route {
  return route(`GET /api/Post/users/{userId}/${tab}`, {
    summary,
    access: 'User',
    reply: list(Post, { sortBy: ['createdAt', 'reactions', 'commentsCount'] }),
    async handle(call) {
      await requireMember(call.view, call.params.userId);
      return presentEach(call, presentPost, listTab(call.view, call.params.userId, tab, call.paging));
    },
  });
}

export const profilePostRoutes: Route[] = [
  tabRoute('posts', "A member's posts, the pinned one first"),
  tabRoute('media', "A member's posts that have photos or videos"),
  tabRoute('tagged', 'Posts in which a member is tagged'),

  route('POST /api/Post/{postId}/pin', {
    summary: "Pin a post to its author's profile",
    description: 'It takes the place of any that was pinned before.',
    access: 'User',
    reply: ok(z.object({ postId: id, isPinned: z.boolean() })),
    async handle({ command, params: { postId } }) {
      await setPinned(command, postId, true);
      return { postId, isPinned: true };
    },
  }),

  route('DELETE /api/Post/{postId}/pin', {
    summary: 'Unpin a post',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => setPinned(command, params.postId, false),
  }),
];
