import type { Work } from '../work.ts';

export const strangerWork: Work = {};
