import * as Pictures from '../domain/accounts/pictures.ts';
import * as Media from '../domain/media.ts';
import { conflict, forbidden, found, invalid } from '../domain/refusal.ts';
import { HOUR } from '../platform/clock.ts';
import type { UploadedFile } from '../platform/media/uploads.ts';
import { enqueue, type JobKind, job } from '../platform/queue/queue.ts';
import { findMedia, mediaOfItem } from '../projections/media/queries.ts';
import type { Services } from '../services.ts';
import { type AnyCommand, type Command, idFor, stepOf } from './engine/command.ts';
import { execute, requireWritable, stateOf } from './engine/execute.ts';

export interface Attachments {
  readonly mediaIds?: readonly string[];
  readonly files?: readonly UploadedFile[];
}

/** No upload or job takes this long, so what is still unclaimed by then was left by a crash. */
export const ORPHANED_AFTER_MS = HOUR;

/** Removes whichever of a medium's files the log does not call for. */
export const ERASE_FILES_JOB: JobKind<{ mediaId: string }> = {
  name: 'erase-files',
  lane: 'erasure',
  onRestore: 'finish',
  maxAttempts: 1000,
};

type NewFile = Pick<UploadedFile, 'path' | 'kind' | 'size' | 'name'>;

/** Names come from other systems' file pickers, and are sent back in a header. */
const tidyName = (name = ''): string =>
  [...name.toWellFormed().replace(/[\p{Cc}\p{Bidi_Control}]/gu, '')].slice(-200).join('') || 'document';

/**
 * Keeps the files and starts their processing. Call it last before writing the item: files that its stream has
 * not named within an hour are dropped. Gives their ids.
 */
export async function storeMedia(
  command: Command,
  files: readonly NewFile[],
  holder: Media.Holder,
): Promise<string[]> {
  const { blobs, db } = command.services;
  requireWritable(command.services);
  return Promise.all(
    files.map(async ({ path, kind, size, name }, index) => {
      const upload = {
        mediaId: idFor(command, `media ${index}`),
        ownerId: command.actorId,
        kind,
        bytes: size,
        fileName: kind === 'document' ? tidyName(name) : undefined,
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

/** Whether the item that a file was meant for has been written with it. */
export async function isClaimed(
  { store }: Services,
  { ids, itemStream }: NonNullable<Media.State>,
): Promise<boolean> {
  const records = itemStream ? await store.readStream(itemStream) : [];
  return records.some(({ data }) => Object.values(data).flat().includes(ids.mediaId));
}

/** The kinds of the actor's uploads. One whose item was refused can be tried again; one that is in use cannot. */
export function kindsOfUploads(
  { services, actorId }: Command,
  mediaIds: readonly string[],
  holder: Media.Holder,
): Promise<Media.Kind[]> {
  return Promise.all(
    mediaIds.map(async (mediaId) => {
      const media = await stateOf(services, Media.stream(mediaId));
      if (media?.ids.ownerId !== actorId || media.status === 'Deleted')
        throw invalid('mediaIds', `You have no upload ${mediaId}.`);
      if (media.ids.itemId === holder.itemId) return media.kind;
      if (media.status === 'Failed')
        throw invalid('mediaIds', `The upload ${mediaId} could not be processed.`);
      if (await isClaimed(services, media))
        throw invalid('mediaIds', `The upload ${mediaId} is in use already.`);
      if (holder.use !== 'Message' && !Media.isVisual(media.kind))
        throw invalid('mediaIds', 'Voice messages and documents are for chat only.');
      return media.kind;
    }),
  );
}

/** As `storeMedia`, with earlier uploads in front of the files that come with the request. */
export async function attachMedia(
  command: Command,
  { mediaIds = [], files = [] }: Attachments,
  holder: Media.Holder,
): Promise<string[]> {
  const uploads = [...new Set(mediaIds)];
  const { MAX_FILES } = command.services.settings;
  if (uploads.length + files.length > MAX_FILES)
    throw invalid('mediaIds', `Too many files: the limit is ${MAX_FILES}.`);
  if (uploads.length + files.length === 0) return [];
  await kindsOfUploads(command, uploads, holder);
  await Promise.all(
    uploads.map((mediaId) => execute(command, Media.stream(mediaId), (media) => Media.attach(media, holder))),
  );
  return [...uploads, ...(await storeMedia(command, files, holder))];
}

export async function describeMedia(command: Command, mediaId: string, altText: string): Promise<void> {
  const { owner_id } = found(await findMedia(command.view, mediaId), 'Media');
  if (owner_id !== command.actorId) throw forbidden('Only its owner can describe a file.');
  await execute(stepOf(command, 'description'), Media.stream(mediaId), (media) =>
    Media.describe(media, altText),
  );
}

export function requireOneFile(files: readonly UploadedFile[], field: string, only?: Media.Kind): void {
  if (files.length === 0) throw invalid(field, 'Send a file in this field of a multipart form.');
  if (only && files[0]?.kind !== only) throw invalid(field, `This must be a file of the kind "${only}".`);
}

/** Gives the id of the image, if one was sent in the field `cover`. */
export async function storeCover(
  command: Command,
  files: readonly UploadedFile[],
  holder: Media.Holder,
): Promise<string | undefined> {
  if (files.length === 0) return undefined;
  requireOneFile(files, 'cover', 'image');
  return (await storeMedia(command, files, holder))[0];
}

export async function addUpload(
  command: Command,
  files: readonly UploadedFile[],
  altText = '',
): Promise<string> {
  requireOneFile(files, 'file');
  const [mediaId = ''] = await storeMedia(command, files, { use: 'Library', itemId: command.actorId });
  if (altText) await describeMedia(command, mediaId, altText);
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
