import type { Work } from '../work.ts';

export const adminWork: Work = {};
