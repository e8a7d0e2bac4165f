import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import contentDisposition from 'content-disposition';
import { z } from 'zod';
import { blobKey } from '../../domain/media.ts';
import { forbidden, found, notFound } from '../../domain/refusal.ts';
import { generous } from '../../operations/admission.ts';
import {
  type BlobContent,
  type ByteRange,
  describeMissing,
  RangeNotSatisfiable,
} from '../../platform/blobs/store.ts';
import { SECOND } from '../../platform/clock.ts';
import { Unavailable } from '../../platform/errors.ts';
import type { View } from '../../projections/audience.ts';
import { findAnyMedia, findMedia, type MediaRow } from '../../projections/media/queries.ts';
import type { Services } from '../../services.ts';
import { choice, flag } from '../../wire/fields.ts';
import { ANYONE, purposeOfSignature, SHOWN_VARIANTS, STAFF } from '../../wire/media.ts';
import { failure } from '../../wire/problems.ts';
import { type Writer, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const LOOKS_WHILE_PROCESSING = 40;
const LOOK_EVERY_MS = 250;

/** An address given out at upload waits a little for the processed file: the original is never served. */
async function readyFile(view: View, mediaId: string, holder: string): Promise<MediaRow> {
  const asHolder = { ...view, viewerId: holder === ANYONE ? null : holder };
  for (let look = 0; look < LOOKS_WHILE_PROCESSING; look++) {
    const file = found(
      await (holder === STAFF ? findAnyMedia(view.db, { id: mediaId }) : findMedia(asHolder, mediaId)),
      'Media',
    );
    if (file.status === 'Failed') throw notFound('Media');
    if (file.status === 'Ready') return file;
    await sleep(LOOK_EVERY_MS);
  }
  throw new Unavailable('The file is still being processed.');
}

async function requireBlob(
  { blobs, logger }: Services,
  key: string,
  range?: ByteRange,
): Promise<BlobContent> {
  const blob = await blobs.read(key, range);
  if (!blob) logger.warn(describeMissing(key));
  return found(blob, 'Media');
}

/** One range of bytes. Any other form is ignored, as HTTP allows, and the whole file is sent. */
function rangeOf({ range = '' }: IncomingHttpHeaders): ByteRange | undefined {
  const [, start, end] = /^bytes=(\d{0,15})-(\d{0,15})$/.exec(range) ?? [];
  if (start) return { start: Number(start), end: end ? Number(end) : undefined };
  return end ? { last: Number(end) } : undefined;
}

/** Whatever a document holds, no browser may show or run it. */
const asDownload = (name: string): object => ({
  'Content-Disposition': contentDisposition(name),
  'Content-Security-Policy': "sandbox; default-src 'none'",
});

function outOfRange({ size, message }: RangeNotSatisfiable): Writer {
  const headers = { 'Content-Range': `bytes */${size}`, 'Content-Type': 'application/json' };
  return (response) =>
    void response.writeHead(416, headers).end(failure({ code: 'VALIDATION_ERROR', message }).body);
}

async function send(
  response: ServerResponse,
  blob: BlobContent,
  isPartial: boolean,
  headers: object,
): Promise<void> {
  const { stream, start, length, size } = blob;
  response.writeHead(isPartial ? 206 : 200, {
    ...headers,
    'Accept-Ranges': 'bytes',
    'Content-Length': length,
    ...(isPartial && { 'Content-Range': `bytes ${start}-${start + length - 1}/${size}` }),
  });
  // Players hang up in the middle of a file all the time.
  await pipeline(stream, response).catch(() => response.destroy());
}

export const mediaFileRoutes: Route[] = [
  route('GET /media/{mediaId}/{variant}', {
    summary: 'Fetch a file by its signed address',
    description:
      'Takes `Range`. The address stops working when it expires, or when its item is deleted or hidden.',
    access: 'public',
    rateLimit: generous('media'),
    params: { variant: choice(SHOWN_VARIANTS) },
    query: {
      for: z.string().default(''),
      public: flag.default(false),
      expires: z.string().default(''),
      signature: z.string().default(''),
    },
    reply: written('*/*', [200, 206]),
    async handle({ view, platform, command, params: { mediaId, variant }, query, headers }) {
      const secondsLeft = Math.ceil(Number(query.expires) - view.now.getTime() / SECOND);
      const isGenuine = platform.signer.isGenuine(
        query.signature,
        purposeOfSignature(query.public),
        mediaId,
        variant,
        query.for,
        query.expires,
      );
      if (!isGenuine || secondsLeft <= 0) throw forbidden('This address is wrong or has expired.');

      const [file] = await Promise.all([
        readyFile(view, mediaId, query.for),
        query.public && readyFile(view, mediaId, ANYONE),
      ]);
      const contentType = found(variant === 'display' ? file.content_type : file.thumbnail_type, 'Media');
      const range = rangeOf(headers);
      const about = {
        'Content-Type': contentType,
        ...(file.kind === 'document' && asDownload(file.file_name ?? 'document')),
        'Cache-Control': `private, max-age=${secondsLeft}`,
      };
      try {
        const blob = await requireBlob(command.services, blobKey(mediaId, variant), range);
        return (response) => send(response, blob, range !== undefined, about);
      } catch (error) {
        if (error instanceof RangeNotSatisfiable) return outOfRange(error);
        throw error;
      }
    },
  }),
];
