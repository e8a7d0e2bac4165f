import * as Pictures from '../domain/accounts/pictures.ts';
import * as Media from '../domain/media.ts';
import { conflict, forbidden, found, invalid } from '../domain/refusal.ts';
import { HOUR } from '../platform/clock.ts';
import { Unavailable } from '../platform/errors.ts';
import { FFMPEG_MISSING, hasFfmpeg } from '../platform/media/ffmpeg.ts';
import type { UploadedFile } from '../platform/media/uploads.ts';
import { enqueue, type JobKind, job } from '../platform/queue/queue.ts';
import { findMedia, mediaOfItem } from '../projections/media/queries.ts';
import { type AnyCommand, type Command, idFor } from './engine/command.ts';
import { execute, requireWritable } from './engine/execute.ts';

/** The item that files are for. Files that its stream has not named within an hour are dropped. */
export type Holder = Pick<Media.Upload, 'use' | 'itemId' | 'itemStream'>;

/** No upload or job takes this long, so what is still unclaimed by then was left by a crash. */
export const ORPHANED_AFTER_MS = HOUR;

/** Removes whichever of a medium's files the log does not call for. */
export const ERASE_FILES_JOB: JobKind<{ mediaId: string }> = {
  name: 'erase-files',
  lane: 'erasure',
  onRestore: 'finish',
  maxAttempts: 1000,
};

/** Keeps the files and starts their processing. Call it last before writing the item. Gives their ids. */
export async function storeMedia(
  command: Command,
  files: readonly UploadedFile[],
  holder: Holder,
): Promise<string[]> {
  const { blobs, settings, db } = command.services;
  requireWritable(command.services);
  if (files.some(({ kind }) => kind === 'video') && !(await hasFfmpeg(settings.FFMPEG_PATH)))
    throw new Unavailable(FFMPEG_MISSING);
  return Promise.all(
    files.map(async ({ path, kind, size }, index) => {
      const upload = {
        mediaId: idFor(command, `media ${index}`),
        ownerId: command.actorId,
        kind,
        bytes: size,
        ...holder,
      };
      // After a crash between the file and its event, this job is all that knows the file to be Kith's.
      await enqueue(db, [job(ERASE_FILES_JOB, { mediaId: upload.mediaId }, ORPHANED_AFTER_MS)]);
      await blobs.put(Media.blobKey(upload.mediaId, 'original'), { path });
      await execute(command, Media.stream(upload.mediaId), (media) => Media.upload(media, upload));
      return upload.mediaId;
    }),
  );
}

export function requireOneFile(files: readonly UploadedFile[], field: string, only?: Media.Kind): void {
  if (files.length === 0) throw invalid(field, 'Send a file in this field of a multipart form.');
  if (only && files[0]?.kind !== only) throw invalid(field, `This must be a file of the kind "${only}".`);
}

export async function addToLibrary(command: Command, files: readonly UploadedFile[]): Promise<string> {
  requireOneFile(files, 'file');
  const [mediaId = ''] = await storeMedia(command, files, { use: 'Library', itemId: command.actorId });
  return mediaId;
}

export async function discardMedia(command: AnyCommand, mediaId: string): Promise<void> {
  await execute(command, Media.stream(mediaId), Media.remove);
}

export async function discardMediaOf(command: AnyCommand, itemId: string): Promise<void> {
  const files = await mediaOfItem(command.services.db, { itemId });
  await Promise.all(files.map(({ id }) => discardMedia(command, id)));
}

export async function deleteMedia(command: Command, mediaId: string): Promise<void> {
  const { owner_id, use } = found(await findMedia(command.view, mediaId), 'Media');
  if (owner_id !== command.actorId) throw forbidden('Only its owner can delete a file.');
  if (use === 'Story') throw conflict('This file is a story. Delete the story instead.');
  await withdrawPicture(command, { mediaId, ownerId: owner_id, use });
  await discardMedia(command, mediaId);
}

/** With no file, it removes the picture. */
export async function changePicture(
  command: Command,
  slot: Pictures.Slot,
  files: readonly UploadedFile[],
): Promise<void> {
  const { actorId } = command;
  const stream = Pictures.stream(actorId);
  const [mediaId] = await storeMedia(command, files, { use: slot, itemId: actorId, itemStream: stream.name });
  await execute(command, stream, (pictures) => Pictures.change(pictures, actorId, slot, mediaId));
}

/** Takes a file off its owner's profile, if that is where it is. */
export async function withdrawPicture(
  command: AnyCommand,
  { mediaId, ownerId, use }: Omit<Media.Ids, 'itemId'>,
): Promise<void> {
  if (use !== 'Avatar' && use !== 'Wallpaper') return;
  await execute(command, Pictures.stream(ownerId), (pictures) =>
    Pictures.withdraw(pictures, ownerId, use, mediaId),
  );
}
