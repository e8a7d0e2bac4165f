import * as announcement from './announcement.ts';
import * as progress from './progress.ts';

export const events = { ...announcement.events, ...progress.events };
