import { discardMedia, ORPHANED_AFTER_MS, withdrawPicture } from '../../commands/media.ts';
import { notify } from '../../commands/notifications.ts';
import type { Recorded } from '../../domain/events.ts';
import { job } from '../../platform/queue/queue.ts';
import type { Reactor, ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import { dropUnclaimedMedia, eraseFiles } from './clean-up.ts';
import { processMedia } from './processing.ts';

function tidy(
  { data: { mediaId } }: Recorded<'MediaProcessed' | 'MediaFailed' | 'MediaDeleted'>,
  { enqueue }: ReactorCommand,
): void {
  enqueue(job(eraseFiles, { mediaId }));
}

const handlers: ReactorHandlers = {
  MediaUploaded({ data: { mediaId, ownerId, kind, itemStream } }, { enqueue }) {
    enqueue(job(processMedia[kind], { mediaId, ownerId }));
    if (itemStream) enqueue(job(dropUnclaimedMedia, { mediaId, itemStream }, ORPHANED_AFTER_MS));
  },
  MediaAttached: ({ data: { mediaId, itemStream } }, { enqueue }) =>
    itemStream && enqueue(job(dropUnclaimedMedia, { mediaId, itemStream }, ORPHANED_AFTER_MS)),
  PostEdited: ({ data: { removedMediaIds = [] } }, command) =>
    Promise.all(removedMediaIds.map((mediaId) => discardMedia(command, mediaId))),
  MediaProcessed: tidy,
  MediaDeleted: tidy,
  async MediaFailed(event, command) {
    const { mediaId, ownerId, use, itemId, reason } = event.data;
    tidy(event, command);
    if (use === 'LinkPreview') return;
    await withdrawPicture(command, event.data);
    await notify(command, {
      type: 'General',
      memberId: ownerId,
      context: { kind: 'mediaFailed', mediaId, use, itemId, reason },
    });
  },
  PictureChanged: ({ data: { replaces } }, command) => replaces && discardMedia(command, replaces),
};

export const mediaReactor: Reactor = {
  name: 'media',
  on: [handlers],
};
