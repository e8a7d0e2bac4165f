import { z } from 'zod';
import {
  createPost,
  deletePost,
  editPost,
  setSaved,
  sharePost,
  viewPost,
  viewPosts,
} from '../../commands/posts/posts.ts';
import { WHO_CAN_COMMENT } from '../../domain/posts/controls.ts';
import { AUDIENCES } from '../../domain/posts/post.ts';
import { forbidden } from '../../domain/refusal.ts';
import { generous } from '../../operations/admission.ts';
import type { Settings } from '../../platform/settings.ts';
import { listSavedPosts, loadPost, requirePost } from '../../projections/posts/post-queries.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { decidesAudience } from '../../wire/field-names.ts';
import { callerId, choice, guid, guids, id, text } from '../../wire/fields.ts';
import { mediaIds } from '../../wire/media.ts';
import { newPoll } from '../../wire/polls.ts';
import { Post, presentPost } from '../../wire/posts.ts';
import { presentCounts, ReactionCounts } from '../../wire/reactions.ts';
import { page } from '../http/lists.ts';
import { created, done, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const visibility = decidesAudience(choice(AUDIENCES, { private: 'OnlyMe' }));
const whoCanComment = decidesAudience(choice(WHO_CAN_COMMENT));

const newPost = (settings: Settings) =>
  z.object({
    caption: text(settings.MAX_CAPTION_LENGTH).default(''),
    visibility: visibility
      .optional()
      .meta({ description: "If left out, the author's `defaultPostVisibility`." }),
    whoCanComment: whoCanComment.optional(),
    groupId: decidesAudience(guid)
      .optional()
      .meta({ description: "Puts the post in a group, for the group's audience." }),
    taggedUserIds: guids(settings.MAX_MENTIONS).default([]),
  });

const Statistics = z.object({
  postId: id,
  viewCount: z.int(),
  reactionCounts: ReactionCounts,
  commentCount: z.int(),
  shareCount: z.int(),
  engagementRate: z
    .number()
    .meta({ description: 'Reactions, comments and shares for each viewer; 0 with no viewers.' }),
});

async function showPost(context: ViewContext, postId: string): Promise<z.output<typeof Post>> {
  return presentPost(context, await loadPost(context.view, postId));
}

export const postRoutes: Route[] = [
  route('POST /api/Post/users/{userId}', {
    summary: 'Write a post',
    access: 'User',
    params: { userId: callerId },
    files: { field: 'mediaFiles', most: (settings) => settings.MAX_FILES },
    body: (settings) => newPost(settings).extend({ poll: newPoll.optional(), mediaIds: mediaIds(settings) }),
    reply: created(Post),
    handle: async (call) => showPost(call, await createPost(call.command, call.body, { files: call.files })),
  }),

  route('GET /api/Post/{postId}', {
    summary: 'Read a post',
    access: 'optional',
    reply: ok(Post),
    handle: (call) => showPost(call, call.params.postId),
  }),

  route('PUT /api/Post/{postId}', {
    summary: 'Edit a post',
    description: 'Changes only the fields that are sent.',
    access: 'User',
    body: (settings) =>
      z
        .object({
          caption: text(settings.MAX_CAPTION_LENGTH),
          visibility,
          whoCanComment,
          taggedUserIds: guids(settings.MAX_MENTIONS),
          mediaIds: mediaIds(settings),
        })
        .partial(),
    reply: ok(Post),
    async handle(call) {
      await editPost(call.command, call.params.postId, call.body);
      return showPost(call, call.params.postId);
    },
  }),

  route('DELETE /api/Post/{postId}', {
    summary: 'Delete a post, for good',
    description: 'For its author, and for the moderators of its group.',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => deletePost(command, params.postId),
  }),

  route('POST /api/Post/{postId}/share', {
    summary: 'Share a post',
    description: 'The share is shown only to those who may also see the original.',
    access: 'User',
    body: newPost,
    reply: created(Post),
    handle: async (call) => showPost(call, await sharePost(call.command, call.params.postId, call.body)),
  }),

  route('POST /api/Post/{postId}/views', {
    summary: 'Record a view',
    description: "Each member counts once, and the post's author not at all.",
    access: 'User',
    rateLimit: generous('views'),
    reply: done('The view is recorded.'),
    handle: ({ command, params }) => viewPost(command, params.postId),
  }),

  route('POST /api/Post/views', {
    summary: 'Record several views',
    description: 'Posts that the caller cannot see are passed over.',
    access: 'User',
    rateLimit: generous('views'),
    body: z.object({ postIds: guids(100) }),
    reply: done('The views are recorded.'),
    handle: ({ command, body }) => viewPosts(command, body.postIds),
  }),

  route('GET /api/Post/{postId}/statistics', {
    summary: "A post's figures, for its author",
    access: 'User',
    query: { requestingUserId: callerId.optional() },
    reply: ok(Statistics),
    async handle({ view, caller, params: { postId } }) {
      const [post, facts] = await Promise.all([loadPost(view, postId), requirePost(view, postId)]);
      if (facts.author_id !== caller.id) throw forbidden("Only its author can see a post's statistics.");
      const responses = facts.reaction_count + facts.comment_count + facts.share_count;
      return {
        postId,
        viewCount: facts.view_count,
        reactionCounts: presentCounts(post),
        commentCount: facts.comment_count,
        shareCount: facts.share_count,
        engagementRate: facts.view_count === 0 ? 0 : responses / facts.view_count,
      };
    },
  }),

  route('GET /api/Post/saved', {
    summary: "The caller's saved posts",
    description: "Lists the caller's own posts, public ones and those in groups, the latest saved first.",
    access: 'User',
    reply: page(Post, { size: 10 }),
    handle: (call) => presentEach(call, presentPost, listSavedPosts(call.view, call.paging)),
  }),

  route('POST /api/Post/{postId}/save', {
    summary: 'Save a post',
    access: 'User',
    reply: created(z.object({ postId: id, isSaved: z.boolean() })),
    async handle({ command, params: { postId } }) {
      await setSaved(command, postId, true);
      return { postId, isSaved: true };
    },
  }),

  route('DELETE /api/Post/{postId}/save', {
    summary: 'Stop saving a post',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => setSaved(command, params.postId, false),
  }),
];
