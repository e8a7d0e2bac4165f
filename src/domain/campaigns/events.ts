import * as campaign from './campaign.ts';
import * as mailing from './mailing.ts';

export const events = { ...campaign.events, ...mailing.events };
