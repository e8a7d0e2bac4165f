import type { Work } from '../work.ts';

export const assistantWork: Work = {};
