import pMap from 'p-map';
import { stateOf } from '../../commands/engine/execute.ts';
import { discardMedia, ERASE_FILES_JOB, isClaimed, ORPHANED_AFTER_MS } from '../../commands/media.ts';
import * as Media from '../../domain/media.ts';
import { id } from '../../domain/schema.ts';
import type { BlobEntry } from '../../platform/blobs/store.ts';
import { DAY, earlier } from '../../platform/clock.ts';
import { clearAbandoned, scratchFolder } from '../../platform/disk/scratch.ts';
import type { Services } from '../../services.ts';
import { erasing } from '../../vault/erasure.ts';
import type { Schedule } from '../engine/schedule.ts';
import type { Job } from '../engine/worker.ts';

// These ask the log, never a read model, which might be in the middle of a rebuild.

async function unkeptKeys(services: Services, mediaId: string): Promise<string[]> {
  const kept = Media.variantsKept(await stateOf(services, Media.stream(mediaId)));
  return Media.VARIANTS.filter((variant) => !kept.includes(variant)).map((variant) =>
    Media.blobKey(mediaId, variant),
  );
}

function removeFiles({ db, blobs }: Services, keys: readonly string[]): Promise<void> {
  return erasing(db, async () => void (await Promise.all(keys.map((key) => blobs.remove(key)))));
}

export async function removeUnkeptFiles(services: Services, mediaId: string): Promise<void> {
  await removeFiles(services, await unkeptKeys(services, mediaId));
}

export const eraseFiles: Job<{ mediaId: string }> = {
  ...ERASE_FILES_JOB,
  run: ({ mediaId }, { services }) => removeUnkeptFiles(services, mediaId),
};

export const dropUnclaimedMedia: Job<{ mediaId: string; itemStream: string }> = {
  name: 'drop-unclaimed-media',
  lane: 'quick',
  onRestore: 'keep',
  async run({ mediaId, itemStream }, command) {
    const media = await stateOf(command.services, Media.stream(mediaId));
    if (media?.itemStream === itemStream && !(await isClaimed(command.services, media)))
      await discardMedia(command, mediaId);
  },
};

export const sweepMedia: Schedule = {
  name: 'sweep-media',
  lane: 'bulk',
  onRestore: 'keep',
  everyMs: DAY,
  async run(_period, { services, now }, { signal }) {
    const before = earlier(now, ORPHANED_AFTER_MS);
    const sweep = async ({ key, modifiedAt }: BlobEntry): Promise<void> => {
      const mediaId = id.safeParse(key.split('.')[0]).data;
      if (!mediaId || modifiedAt >= before) return;
      // A file that the log knows nothing of may be another program's, or another Kith's.
      if (!(await stateOf(services, Media.stream(mediaId)))) return;
      if ((await unkeptKeys(services, mediaId)).includes(key)) await removeFiles(services, [key]);
    };
    await clearAbandoned(scratchFolder(services.settings), ORPHANED_AFTER_MS);
    await pMap(services.blobs.list({ withRemains: true }), sweep, { concurrency: 4, signal });
  },
};
