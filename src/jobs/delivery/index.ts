import type { Work } from '../work.ts';

export const deliveryWork: Work = {};
