import type { Work } from '../work.ts';

export const callWork: Work = {};
