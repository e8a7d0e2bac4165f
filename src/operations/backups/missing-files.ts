import * as Media from '../../domain/media.ts';
import type { PortableRecord } from '../../eventstore/import.ts';
import { scan } from '../../eventstore/scan.ts';
import { START } from '../../eventstore/store.ts';
import type { CheckedBackup } from './archive-reader.ts';
import type { DurableData } from './format.ts';

/** Of a backup that has been restored: the files that its log says are ready to be shown, and that it did not hold. */
export async function missingFiles({ store, blobs }: DurableData, backup: CheckedBackup): Promise<string[]> {
  const missing = new Set<string>();
  function noteDeletion({ type, data }: PortableRecord): void {
    if (type !== 'MediaDeleted') return;
    for (const variant of Media.VARIANTS) missing.delete(Media.blobKey(String(data.mediaId), variant));
  }
  for await (const records of scan(store, START, await store.head())) {
    for (const record of records) {
      noteDeletion(record);
      if (record.type !== 'MediaProcessed') continue;
      const mediaId = String(record.data.mediaId);
      missing.add(Media.blobKey(mediaId, 'display'));
      if (record.data.thumbnailType) missing.add(Media.blobKey(mediaId, 'thumbnail'));
    }
  }
  for await (const { key } of blobs.list()) missing.delete(key);
  for (const key of backup.damaged ?? []) missing.delete(key);
  // A running service takes a deleted file out of its mirror, also while that is being read.
  for await (const record of backup.laterEvents?.() ?? []) noteDeletion(record);
  return [...missing];
}
