import type { Work } from '../engine/work.ts';
import { screenItem, sendAlertMail } from './jobs.ts';
import { screeningReactor } from './reactor.ts';
import { wordListReactor } from './word-lists.ts';

export const moderationWork: Work = {
  reactors: [screeningReactor, wordListReactor],
  jobs: [screenItem, sendAlertMail],
};
