import { z } from 'zod';
import { reactToStory, viewStory } from '../../commands/stories.ts';
import { forbidden } from '../../domain/refusal.ts';
import { QUALITIES, REACTIONS } from '../../domain/stories/response.ts';
import { generous } from '../../operations/admission.ts';
import { listViewers, requireStory, type ViewerRow } from '../../projections/stories/queries.ts';
import { presentUser } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { callerId, choice, id, timestamp, wholeNumber } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { done } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { beside } from '../http/siblings.ts';

const Viewer = z
  .object({
    userId: id,
    username: z.string(),
    fullName: z.string(),
    avatarUrl: z.url().nullable(),
    viewedAt: timestamp.nullable(),
    viewDurationSeconds: z.int(),
    viewQuality: z.enum(QUALITIES),
    hasReacted: z.boolean(),
    hasReplied: z.boolean(),
    reaction: z.enum(REACTIONS).nullable(),
  })
  .meta({ id: 'StoryViewer' });

function presentViewer(context: ViewContext, viewer: ViewerRow): z.output<typeof Viewer> {
  const { id, username, fullName, profilePicture } = presentUser(context, viewer.member);
  return {
    userId: id,
    username,
    fullName,
    avatarUrl: profilePicture,
    viewedAt: viewer.viewed_at,
    viewDurationSeconds: viewer.duration_seconds ?? 0,
    viewQuality: viewer.quality ?? 'Low',
    hasReacted: viewer.reaction !== null,
    hasReplied: viewer.replies > 0,
    reaction: viewer.reaction,
  };
}

export const responseRoutes: Route[] = [
  route('POST /api/story/{storyId}/views', {
    summary: 'Record a view of a story',
    description: "Each member counts once, with their longest view. The owner's views do not count.",
    access: 'User',
    rateLimit: generous('views'),
    query: { userId: callerId.optional() },
    body: z.object({ viewDurationSeconds: wholeNumber(0) }),
    reply: done('The view is recorded.'),
    handle: ({ command, params, body }) => viewStory(command, params.storyId, body.viewDurationSeconds),
  }),

  route('POST /api/story/{storyId}/reactions', {
    summary: 'React to a story',
    access: 'User',
    query: { userId: callerId.optional() },
    body: z.object({ reaction: choice(REACTIONS) }),
    reply: done('The reaction is recorded.'),
    handle: ({ command, params, body }) => reactToStory(command, params.storyId, body.reaction),
  }),

  route('GET /api/story/{storyId}/viewers', {
    summary: "A story's viewers, for its owner",
    access: 'User',
    query: { requestingUserId: callerId.optional() },
    reply: beside(
      list(Viewer, { size: 100 }),
      z.object({ totalViewers: z.int(), totalReactions: z.int(), totalReplies: z.int() }),
    ),
    async handle(call) {
      const story = await requireStory(call.view, call.params.storyId);
      if (story.author_id !== call.caller.id) throw forbidden("Only its owner can see a story's viewers.");
      return {
        main: await presentEach(call, presentViewer, listViewers(call.view, story.id, call.paging)),
        siblings: {
          totalViewers: story.view_count,
          totalReactions: story.reaction_count,
          totalReplies: story.reply_count,
        },
      };
    },
  }),
];
