import { z } from 'zod';
import { addUpload, deleteMedia, describeMedia } from '../../commands/media.ts';
import { isVisual, KINDS } from '../../domain/media.ts';
import { found, invalid } from '../../domain/refusal.ts';
import { DAY, earlier } from '../../platform/clock.ts';
import { unsupported } from '../../platform/media/sniff.ts';
import { findMedia, mediaThroughput } from '../../projections/media/queries.ts';
import type { ViewContext } from '../../wire/context.ts';
import { choice, text, timestamp } from '../../wire/fields.ts';
import { Media, presentMedia } from '../../wire/media.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const altText = text(1500).trim();

const MediaFile = Media.extend({ failure: z.string().nullable(), createdAt: timestamp }).meta({
  id: 'MediaFile',
});

async function showFile(context: ViewContext, mediaId: string): Promise<z.output<typeof MediaFile>> {
  const { card, failure, created_at } = found(await findMedia(context.view, mediaId), 'Media');
  return { ...presentMedia(context, card), failure, createdAt: created_at };
}

const Performance = z.object({
  queueDepth: z.int(),
  kinds: z.array(
    z.object({
      kind: z.enum(KINDS),
      waiting: z.int(),
      processed: z.int(),
      failed: z.int(),
      medianMs: z.number().nullable(),
      p95Ms: z.number().nullable(),
      medianUntilReadyMs: z
        .number()
        .nullable()
        .meta({ description: 'From upload, so with the wait in the queue.' }),
    }),
  ),
});

export const mediaRoutes: Route[] = [
  route('POST /api/media', {
    summary: 'Upload a file of your own',
    access: 'User',
    aliases: ['POST /api/media/upload'],
    description: 'Attach it later with `mediaIds`. A voice message or a document needs `purpose=message`.',
    files: { field: 'file', most: () => 1, takesAnyKind: true, isRequired: true },
    body: z.object({ altText: altText.optional(), purpose: choice(['any', 'message']).default('any') }),
    reply: created(MediaFile),
    async handle(call) {
      const { command, files, body } = call;
      if (body.purpose !== 'message' && !files.every(({ kind }) => isVisual(kind)))
        throw invalid('file', unsupported('Outside a message, this type of file is').message);
      return showFile(call, await addUpload(command, files, body.altText));
    },
  }),

  route('PUT /api/media/{mediaId}', {
    summary: 'Describe a file for those who cannot see it',
    access: 'User',
    body: z.object({ altText }),
    reply: ok(MediaFile),
    async handle(call) {
      await describeMedia(call.command, call.params.mediaId, call.body.altText);
      return showFile(call, call.params.mediaId);
    },
  }),

  route('GET /api/media/{mediaId}', {
    summary: "A file's status, with fresh signed addresses",
    access: 'User',
    aliases: ['GET /api/media/{mediaId}/status', 'GET /api/media/{mediaId}/url'],
    reply: ok(MediaFile),
    handle: (call) => showFile(call, call.params.mediaId),
  }),

  route('DELETE /api/media/{mediaId}', {
    summary: 'Delete a file',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => deleteMedia(command, params.mediaId),
  }),

  route('GET /api/media/performance', {
    summary: 'Queue depth, and processing times over the last day',
    access: 'Admin',
    reply: ok(Performance),
    async handle({ view }) {
      const kinds = await mediaThroughput(view.db.adHoc, earlier(view.now, DAY));
      return { queueDepth: kinds.reduce((sum, { waiting }) => sum + waiting, 0), kinds };
    },
  }),
];
