import type { Work } from '../engine/work.ts';
import { screenItem, sendAlertMail } from './jobs.ts';
import { screeningReactor } from './reactor.ts';
import { reviewItem, reviewReactor } from './reviews.ts';
import { endSuspension, sanctionReactor, sweepModeration } from './sanctions.ts';
import { wordListReactor } from './word-lists.ts';

export const moderationWork: Work = {
  reactors: [screeningReactor, wordListReactor, reviewReactor, sanctionReactor],
  jobs: [screenItem, sendAlertMail, reviewItem, endSuspension],
  schedules: [sweepModeration],
};
