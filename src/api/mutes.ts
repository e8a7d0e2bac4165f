import { z } from 'zod';
import { mute, muteWords, setHiddenFromFeed, unmute } from '../commands/mutes.ts';
import { MOST_MUTED_WORDS } from '../domain/mutes/words.ts';
import { setApart } from '../operations/admission.ts';
import { listMutes, type MuteRow, mutedWordsOf } from '../projections/mutes/queries.ts';
import { presentUser, UserSummary } from '../wire/accounts.ts';
import { presentEach, type ViewContext } from '../wire/context.ts';
import { id, instant, label, timestamp } from '../wire/fields.ts';
import { list } from './http/lists.ts';
import { createdOrRepeated, noContent, ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';

const MutedUser = UserSummary.extend({ until: timestamp.nullable(), createdAt: timestamp }).meta({
  id: 'MutedUser',
});
const MutedWords = z.object({ words: z.array(z.string()) }).meta({ id: 'MutedWords' });

function presentMute(context: ViewContext, { member, ...times }: MuteRow): z.output<typeof MutedUser> {
  return { ...presentUser(context, member), ...times };
}

const protective = { access: 'User', rateLimit: setApart('mute') } as const;

export const muteRoutes: Route[] = [
  route('POST /api/Mute/users/{userId}', {
    ...protective,
    summary: 'Mute a member, for good or up to a time',
    description: 'Their posts, stories and notifications stop reaching the caller. They cannot tell.',
    body: z.object({ until: instant.optional() }),
    reply: createdOrRepeated(z.object({ userId: id, until: timestamp.nullable() })),
    handle: async ({ command, params: { userId }, body: { until } }) => ({
      isNew: await mute(command, userId, until),
      data: { userId, until: until?.toISOString() ?? null },
    }),
  }),

  route('DELETE /api/Mute/users/{userId}', {
    summary: 'Unmute a member',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => unmute(command, params.userId),
  }),

  route('GET /api/Mute/users', {
    summary: 'Members the caller has muted',
    access: 'User',
    reply: list(MutedUser),
    handle: (call) => presentEach(call, presentMute, listMutes(call.view, call.paging)),
  }),

  route('GET /api/Mute/words', {
    summary: "The caller's muted words",
    access: 'User',
    reply: ok(MutedWords),
    handle: async ({ view, caller }) => ({ words: await mutedWordsOf(view.db, caller.id) }),
  }),

  route('PUT /api/Mute/words', {
    ...protective,
    summary: "Replace the caller's muted words, phrases and hashtags",
    body: z.object({
      words: z
        .array(label(100), 'This must be a list of words.')
        .max(MOST_MUTED_WORDS, `The limit is ${MOST_MUTED_WORDS} words.`),
    }),
    reply: ok(MutedWords),
    async handle({ command, view, caller, body }) {
      await muteWords(command, body.words);
      return { words: await mutedWordsOf(view.db, caller.id) };
    },
  }),

  route('POST /api/Post/{postId}/hide', {
    ...protective,
    summary: "Drop a post from the caller's feed",
    reply: ok(z.object({ postId: id, isHiddenFromFeed: z.boolean() })),
    async handle({ command, params: { postId } }) {
      await setHiddenFromFeed(command, postId, true);
      return { postId, isHiddenFromFeed: true };
    },
  }),

  route('DELETE /api/Post/{postId}/hide', {
    summary: "Let a post back into the caller's feed",
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => setHiddenFromFeed(command, params.postId, false),
  }),
];
