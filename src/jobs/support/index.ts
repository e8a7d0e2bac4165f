import type { Work } from '../work.ts';

export const supportWork: Work = {};
