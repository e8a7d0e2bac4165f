import { discardMedia, discardMediaOf, ORPHANED_AFTER_MS, withdrawPicture } from '../../commands/media.ts';
import { notify } from '../../commands/notifications.ts';
import type { Recorded } from '../../domain/events.ts';
import { job } from '../../platform/job-queue.ts';
import type { Reaction, Reactor } from '../engine/reactor.ts';
import { dropUnclaimedMedia, eraseFiles } from './clean-up.ts';
import { processMedia } from './processing.ts';

function tidy(
  { data: { mediaId } }: Recorded<'MediaProcessed' | 'MediaFailed' | 'MediaDeleted'>,
  { enqueue }: Reaction,
): void {
  enqueue(job(eraseFiles, { mediaId }));
}

export const mediaReactor: Reactor = {
  name: 'media',
  on: {
    MediaUploaded({ data: { mediaId, kind, itemStream } }, { enqueue }) {
      enqueue(job(processMedia[kind], { mediaId }));
      if (itemStream) enqueue(job(dropUnclaimedMedia, { mediaId, itemStream }, ORPHANED_AFTER_MS));
    },
    MediaProcessed: tidy,
    MediaDeleted: tidy,
    async MediaFailed(event, reaction) {
      const { mediaId, ownerId, use, itemId, reason } = event.data;
      tidy(event, reaction);
      await withdrawPicture(reaction, event.data);
      await notify(reaction, {
        type: 'General',
        memberId: ownerId,
        context: { kind: 'mediaFailed', mediaId, use, itemId, reason },
      });
    },
    PictureChanged: ({ data: { replaces } }, reaction) => replaces && discardMedia(reaction, replaces),
    PostDeleted: ({ data }, reaction) => discardMediaOf(reaction, data.postId),
    StoryDeleted: ({ data }, reaction) => discardMediaOf(reaction, data.storyId),
  },
};
