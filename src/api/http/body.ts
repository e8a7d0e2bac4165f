import { promisify } from 'node:util';
import express, { type Request, type Response } from 'express';
import { invalid } from '../../domain/refusal.ts';
import { scratchFolder } from '../../platform/disk/scratch.ts';
import { errorMessage } from '../../platform/errors.ts';
import { UploadRefused } from '../../platform/media/errors.ts';
import { receiveUpload, type Upload } from '../../platform/media/uploads.ts';
import { memoize } from '../../platform/memoize.ts';
import type { Settings } from '../../platform/settings.ts';
import type { Services } from '../../services.ts';
import { withoutBlanks } from '../../wire/input.ts';
import type { Route } from './route.ts';

export interface Received extends Omit<Upload, 'fields'> {
  readonly body: unknown;
}

const withoutFiles = (body: unknown): Received => ({ body, files: [], discard: async () => undefined });

/** Browsers and jQuery mark a repeated field with brackets. An empty field is one that was not filled in. */
function formFields(fields: object): unknown {
  const named = Object.entries(fields).map(([name, value]) => [name.replace(/\[\]$/, ''), value]);
  return withoutBlanks(Object.fromEntries(named), '');
}

async function receiveMultipart(
  request: Request,
  { files }: Route,
  { settings, turns }: Services,
  senderId: string,
): Promise<Received> {
  try {
    const { fields, ...upload } = await receiveUpload(request, {
      folder: scratchFolder(settings),
      fileFields: files ? [files.field, `${files.field}[]`] : [],
      maxFiles: files?.most(settings) ?? 0,
      maxFileBytes: settings.MAX_FILE_BYTES,
      maxFieldBytes: settings.MAX_JSON_BYTES,
      takesAnyKind: files?.takesAnyKind,
      ffmpegPath: settings.FFMPEG_PATH,
      maxPixels: settings.MAX_IMAGE_PIXELS,
      inTurn: (inspection) => turns.inspections.take(senderId, inspection),
    });
    return { body: formFields(fields), ...upload };
  } catch (error) {
    throw error instanceof UploadRefused ? invalid(error.field, error.message) : error;
  }
}

function describe(error: unknown, limit: number): string {
  const { type } = error as { type?: string };
  if (type === 'entity.too.large') return `The body is over the limit of ${limit} bytes.`;
  if (type === 'entity.parse.failed') return 'The body is not valid JSON.';
  return `The body could not be read: ${errorMessage(error)}.`;
}

/** The parsers read an oversized body to its end before they refuse it. This fails as soon as it is too large. */
function overflow(request: Request, limit: number): Promise<never> {
  let bytes = 0;
  return new Promise((_resolve, reject) => {
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > limit) reject({ type: 'entity.too.large' });
    });
  });
}

const parsersFor = memoize(({ MAX_JSON_BYTES: limit }: Settings) => ({
  form: promisify(express.urlencoded({ limit })),
  json: promisify(express.json({ limit, strict: false, type: () => true })),
}));

/** Reads a body that is a form if it says so, and JSON otherwise. No body at all reads as an empty object. */
export async function receive(
  request: Request,
  response: Response,
  route: Route,
  services: Services,
  senderId: string,
): Promise<Received> {
  const { settings } = services;
  if (!route.body && !route.files) return withoutFiles(undefined);
  const kind = request.is(['multipart', 'urlencoded']);
  if (kind === 'multipart') return receiveMultipart(request, route, services, senderId);

  const limit = settings.MAX_JSON_BYTES;
  const parse = parsersFor(settings)[kind ? 'form' : 'json'];
  await Promise.race([parse(request, response), overflow(request, limit)]).catch((error: unknown) => {
    throw invalid('body', describe(error, limit));
  });
  return withoutFiles(kind ? formFields(request.body) : withoutBlanks(request.body ?? {}, null));
}
