import type { Work } from '../work.ts';

export const announcementWork: Work = {};
