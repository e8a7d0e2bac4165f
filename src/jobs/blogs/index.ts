import type { Work } from '../work.ts';

export const blogWork: Work = {};
