import type { Work } from '../engine/work.ts';
import { dropUnclaimedMedia, eraseFiles, sweepMedia } from './clean-up.ts';
import { processLargeImage, processMedia } from './processing.ts';
import { mediaReactor } from './reactor.ts';

export const mediaWork: Work = {
  reactors: [mediaReactor],
  jobs: [...Object.values(processMedia), processLargeImage, eraseFiles, dropUnclaimedMedia],
  schedules: [sweepMedia],
};
