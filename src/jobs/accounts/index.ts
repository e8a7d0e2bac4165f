import type { Work } from '../work.ts';

export const accountWork: Work = {};
