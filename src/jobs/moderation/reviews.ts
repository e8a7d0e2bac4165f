import { stepOf } from '../../commands/engine/command.ts';
import { discardMedia, withdrawPicture } from '../../commands/media.ts';
import { findSubject, type Pointer, rule } from '../../commands/moderation/moderation.ts';
import { recordFinding } from '../../commands/moderation/reports.ts';
import { unheldWritingIn } from '../../commands/moderation/text-screening.ts';
import { onEach, type Recorded } from '../../domain/events.ts';
import * as Moderation from '../../domain/moderation/moderation.ts';
import { job } from '../../platform/queue/queue.ts';
import type { Reactor, ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';
import { assess } from './assess.ts';

// Screening for what is shown at once: comments, blogs, groups, events and profiles.

const REASON = 'Automatic screening found that it goes against the rules.';

/** `picture` is a new one on a profile, which is then judged alone. */
export const reviewItem: Job<
  Pointer & { ownerId: string; picture?: { mediaId: string; use: 'Avatar' | 'Wallpaper' } }
> = {
  name: 'review-item',
  lane: 'screening',
  whose: ({ ownerId }) => ownerId,
  onRestore: 'keep',
  maxAttempts: 1000,
  async run({ picture, ownerId: _, ...pointer }, command) {
    const { services } = command;
    const subject = await findSubject(services.db, pointer);
    if (!subject || subject.isHidden) return;
    const target = { ...pointer, ownerId: subject.ownerId };
    const isProfile = target.targetType === 'Member';
    const media = subject.media?.filter(({ id }) => !isProfile || id === picture?.mediaId) ?? [];
    const assessment = await assess(services, { text: picture ? '' : subject.text, media });
    if (assessment.severity === 'none') return;
    await recordFinding(command, target, subject, () => Moderation.flag(target, assessment));
    if (assessment.severity !== 'high') return;
    if (!isProfile)
      await rule(stepOf(command, 'hiding'), target, subject, {
        action: 'hide',
        reason: REASON,
        note: REASON,
      });
    if (!picture) return;
    await withdrawPicture(command, { ...picture, ownerId: target.ownerId });
    await discardMedia(command, picture.mediaId);
  },
};

function onWritten(event: Recorded, { services, enqueue }: ReactorCommand): void {
  const writing = services.settings.ContentModeration__Enabled && unheldWritingIn(event);
  if (writing) enqueue(job(reviewItem, writing.target));
}

/** An item and its files are written to different streams, so either may be the last to arrive. */
const files: ReactorHandlers = {
  MediaProcessed({ data: { use, itemId: targetId, ownerId, mediaId } }, { services, enqueue }) {
    if (!services.settings.ContentModeration__Enabled) return;
    if (use === 'Avatar' || use === 'Wallpaper')
      enqueue(job(reviewItem, { targetType: 'Member', targetId, ownerId, picture: { mediaId, use } }));
    if (use === 'Comment' || use === 'Blog' || use === 'Group' || use === 'Event')
      enqueue(job(reviewItem, { targetType: use, targetId, ownerId }));
  },
};

export const reviewReactor: Reactor = { name: 'reviews', on: [onEach('forOthers', onWritten), files] };
