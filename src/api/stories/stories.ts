import { z } from 'zod';
import { archiveStory, createStory, deleteStory } from '../../commands/stories.ts';
import { invalid } from '../../domain/refusal.ts';
import { LIFETIME_HOURS, PRIVACIES, TYPES } from '../../domain/stories/story.ts';
import { requireMember } from '../../projections/accounts/queries.ts';
import { listStoriesBy, membersWithStories, requireStory } from '../../projections/stories/queries.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { decidesAudience } from '../../wire/field-names.ts';
import { callerId, choice, guids, id, text } from '../../wire/fields.ts';
import { mediaIds, mediaUrl } from '../../wire/media.ts';
import { presentStory, Story } from '../../wire/stories.ts';
import { list, page } from '../http/lists.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const privacy = decidesAudience(choice(PRIVACIES, { private: 'OnlyMe' }));
const requestingUserId = callerId.optional();
const hexColor = z
  .string('This must be a colour, such as #1A2B3C.')
  .trim()
  .regex(/^#?([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})$/i, 'This must be a colour, such as #1A2B3C.')
  .transform((color) => color.replace(/^#?/, '#'));

const NewStory = Story.extend({
  mediaFileId: id.nullable(),
  tempUrl: z
    .url()
    .nullable()
    .meta({ description: 'Serves the processed file, and waits a little for it if need be.' }),
  message: z.string(),
  expiresInHours: z.int(),
});

async function showStory(context: ViewContext, storyId: string): Promise<z.output<typeof Story>> {
  return presentStory(context, await requireStory(context.view, storyId));
}

async function showNewStory(context: ViewContext, storyId: string): Promise<z.output<typeof NewStory>> {
  const story = await requireStory(context.view, storyId);
  const { media_id } = story;
  return {
    ...presentStory(context, story),
    // Fixed, however quick the processing was, so that a client can rely on it.
    status: media_id ? 'Processing' : 'Active',
    mediaFileId: media_id,
    tempUrl: media_id && mediaUrl(context, media_id),
    message: media_id || story.held ? 'Your story is being prepared.' : 'Your story is live.',
    expiresInHours: LIFETIME_HOURS,
  };
}

export const itemRoutes: Route[] = [
  route('POST /api/Story/users/{userId}', {
    summary: 'Post a story',
    description:
      'A form with a file in `media`, or `content` for a text story. `privacy` and `visibility` are one field.',
    access: 'User',
    params: { userId: callerId },
    files: { field: 'media', most: () => 1 },
    body: (settings) =>
      z.object({
        type: choice(TYPES).optional(),
        privacy: privacy.optional(),
        visibility: privacy.optional(),
        mediaIds: mediaIds(settings),
        allowedUserIds: decidesAudience(guids(settings.MAX_FRIENDS)).default([]),
        caption: text(settings.MAX_CAPTION_LENGTH).default(''),
        content: text(settings.MAX_CAPTION_LENGTH).default(''),
        backgroundColor: hexColor.optional(),
      }),
    reply: created(NewStory),
    async handle(call) {
      const { visibility, privacy = visibility ?? 'Friends', ...input } = call.body;
      if (visibility && visibility !== privacy)
        throw invalid('privacy', 'This disagrees with visibility. Send only one.');
      return showNewStory(call, await createStory(call.command, { ...input, privacy }, call.files));
    },
  }),

  route('GET /api/story/{storyId}', {
    summary: 'Read a story',
    access: 'User',
    query: { requestingUserId },
    reply: ok(Story),
    handle: (call) => showStory(call, call.params.storyId),
  }),

  route('GET /api/story/users/{userId}/active', {
    summary: "A member's running stories",
    access: 'User',
    query: { requestingUserId },
    reply: list(Story, { size: 100 }),
    async handle(call) {
      await requireMember(call.view, call.params.userId);
      return presentEach(
        call,
        presentStory,
        listStoriesBy(call.view, call.params.userId, 'active', call.paging),
      );
    },
  }),

  route('GET /api/story/users/{userId}/history', {
    summary: "All the caller's stories, expired ones too",
    access: 'User',
    params: { userId: callerId },
    query: { requestingUserId: callerId },
    reply: page(Story),
    handle: (call) =>
      presentEach(call, presentStory, listStoriesBy(call.view, call.caller.id, 'history', call.paging)),
  }),

  route('GET /api/story/users/{userId}/archived', {
    summary: "The caller's archived and expired stories",
    access: 'User',
    params: { userId: callerId },
    query: { requestingUserId },
    reply: page(Story),
    handle: (call) =>
      presentEach(call, presentStory, listStoriesBy(call.view, call.caller.id, 'archived', call.paging)),
  }),

  route('POST /api/story/check-active', {
    summary: 'Which of some members have a story for the caller to see',
    access: 'User',
    query: { requestingUserId },
    body: guids(1000),
    reply: ok(z.record(id, z.boolean())),
    async handle({ view, body: memberIds }) {
      const active = await membersWithStories(view, memberIds);
      return Object.fromEntries(memberIds.map((memberId) => [memberId, active.has(memberId)]));
    },
  }),

  route('POST /api/story/{storyId}/archive', {
    summary: 'Archive a story',
    access: 'User',
    query: { userId: callerId.optional() },
    reply: ok(Story, 'The story is archived.'),
    async handle(call) {
      await archiveStory(call.command, call.params.storyId);
      return showStory(call, call.params.storyId);
    },
  }),

  route('DELETE /api/story/{storyId}', {
    summary: 'Delete a story and its media, for good',
    access: 'User',
    query: { userId: callerId.optional() },
    reply: noContent,
    handle: ({ command, params }) => deleteStory(command, params.storyId),
  }),
];
