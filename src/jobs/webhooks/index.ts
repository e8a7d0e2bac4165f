import type { Work } from '../work.ts';

export const webhookWork: Work = {};
