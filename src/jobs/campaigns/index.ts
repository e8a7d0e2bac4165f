import type { Work } from '../work.ts';

export const campaignWork: Work = {};
