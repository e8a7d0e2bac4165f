import type { Work } from '../work.ts';

export const chatWork: Work = {};
