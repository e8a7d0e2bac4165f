import { derivedId } from '../../domain/ids.ts';
import * as Media from '../../domain/media.ts';
import * as Evidence from '../../domain/moderation/evidence.ts';
import { workThrough } from '../../platform/concurrency/work-through.ts';
import { enqueue, job } from '../../platform/queue/queue.ts';
import { findAnyMedia } from '../../projections/media/queries.ts';
import {
  expiredEvidenceIds,
  findLatestEvidence,
  findOpenCaseId,
} from '../../projections/moderation/queries.ts';
import type { Subject } from '../../projections/moderation/subject-queries.ts';
import { type AnyCommand, idFor } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { ERASE_FILES_JOB, ORPHANED_AFTER_MS } from '../media.ts';

/** Gives the copy's id, or nothing if the file has just gone. */
async function copyFile(command: AnyCommand, sourceId: string, holder: Media.Holder): Promise<string[]> {
  const { db, blobs } = command.services;
  const source = await findAnyMedia(db, { id: sourceId });
  if (!source?.content_type) return [];
  const mediaId = derivedId(holder.itemId, sourceId);
  await enqueue(db, [job(ERASE_FILES_JOB, { mediaId }, ORPHANED_AFTER_MS)]);
  for (const variant of ['display', 'thumbnail'] as const) {
    const blob = await blobs.read(Media.blobKey(sourceId, variant));
    if (blob) await blobs.put(Media.blobKey(mediaId, variant), blob);
    else if (variant === 'display') return [];
  }
  const ids = { mediaId, ownerId: holder.itemId, ...holder };
  const rendering = {
    contentType: source.content_type,
    thumbnailType: source.thumbnail_type ?? undefined,
    width: source.width ?? undefined,
    height: source.height ?? undefined,
    processingMs: 0,
  };
  await execute(command, Media.stream(mediaId), (): Media.Event[] => [
    {
      type: 'MediaUploaded',
      data: { ...ids, kind: source.kind, bytes: source.bytes, fileName: source.file_name ?? undefined },
    },
    { type: 'MediaProcessed', data: { ...ids, ...rendering } },
  ]);
  return [mediaId];
}

/**
 * Copies an item, unless its open case has it as it is now. Append what this gives to `itemStream`, after the
 * report or alert; the files are dropped if that does not happen.
 */
export async function gatherEvidence(
  command: AnyCommand,
  targetId: string,
  { text, media }: Subject,
  itemStream: string,
): Promise<Evidence.Event[]> {
  const { db } = command.services;
  const sourceIds = (media ?? []).filter(({ status }) => status === 'Ready').map(({ id }) => id);
  const caseId = await findOpenCaseId(db, targetId);
  const latest = caseId ? await findLatestEvidence(db, caseId) : undefined;
  if (latest?.text === text && latest.source_ids.join() === sourceIds.join()) return [];

  const evidenceId = idFor(command, 'evidence');
  const holder = { use: 'Evidence', itemId: evidenceId, itemStream } as const;
  const mediaIds = (await Promise.all(sourceIds.map((id) => copyFile(command, id, holder)))).flat();
  return [{ type: 'EvidenceKept', data: { evidenceId, targetId, text, sourceIds, mediaIds } }];
}

export async function expireEvidence(command: AnyCommand): Promise<void> {
  await workThrough(
    (limit) => expiredEvidenceIds(command.view, limit),
    (id) => execute(command, Evidence.stream(id), (isExpired) => Evidence.expire(isExpired, id)),
  );
}
