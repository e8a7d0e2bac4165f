import { execute } from '../commands/engine/execute.ts';
import { discardMedia } from '../commands/media.ts';
import * as Story from '../domain/stories/story.ts';
import { DAY, earlier, HOUR } from '../platform/clock.ts';
import { workThrough } from '../platform/concurrency/work-through.ts';
import { expiredStoryIds, oldStoryMediaIds, storyIdsWithOldViewers } from '../projections/stories/queries.ts';
import type { Schedule } from './engine/schedule.ts';
import type { Work } from './engine/work.ts';

/** Only housekeeping: the audience rule ends a story on time without it. */
const archiveStories: Schedule = {
  name: 'archive-stories',
  lane: 'bulk',
  onRestore: 'keep',
  everyMs: HOUR,
  async run(_period, command) {
    const { now, services } = command;
    const { db, settings } = services;
    const daysAgo = (days: number): Date => earlier(now, days * DAY);
    await workThrough(
      (limit) => expiredStoryIds(db, now, limit),
      (storyId) => execute(command, Story.stream(storyId), Story.expire),
    );
    await workThrough(
      (limit) => storyIdsWithOldViewers(db, daysAgo(settings.STORY_VIEWERS_KEPT_DAYS), limit),
      (storyId) => execute(command, Story.stream(storyId), Story.forgetViewers),
    );
    const mediaDays = settings.STORY_MEDIA_KEPT_DAYS;
    if (mediaDays === undefined) return;
    await workThrough(
      (limit) => oldStoryMediaIds(db.adHoc, daysAgo(mediaDays), limit),
      (mediaId) => discardMedia(command, mediaId),
    );
  },
};

export const storyWork: Work = { schedules: [archiveStories] };
