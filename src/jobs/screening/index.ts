import type { Work } from '../work.ts';
import { screenItem, sendAlertMail } from './jobs.ts';
import { screeningReactor } from './reactor.ts';

export const screeningWork: Work = { reactors: [screeningReactor], jobs: [screenItem, sendAlertMail] };
