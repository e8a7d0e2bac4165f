import { z } from 'zod';
import { removeTag, setSubscribed } from '../../commands/posts/controls.ts';
import { setApart } from '../../operations/admission.ts';
import { id } from '../../wire/fields.ts';
import { noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

export const postControlRoutes: Route[] = [
  route('POST /api/Post/{postId}/subscription', {
    summary: "Turn news of a post's comments on",
    description: 'Writing the post does this too, and so does commenting on it.',
    access: 'User',
    reply: ok(z.object({ postId: id, isSubscribed: z.boolean() })),
    async handle({ command, params: { postId } }) {
      await setSubscribed(command, postId, true);
      return { postId, isSubscribed: true };
    },
  }),

  route('DELETE /api/Post/{postId}/subscription', {
    summary: "Turn news of a post's comments off",
    access: 'User',
    rateLimit: setApart('mute'),
    reply: noContent,
    handle: ({ command, params }) => setSubscribed(command, params.postId, false),
  }),

  route('DELETE /api/Post/{postId}/tags/{userId}', {
    summary: 'Take a tag off a post, for good',
    description: "For the tagged member, or the post's author.",
    access: 'User',
    rateLimit: setApart('privacy'),
    reply: noContent,
    handle: ({ command, params }) => removeTag(command, params.postId, params.userId),
  }),
];
