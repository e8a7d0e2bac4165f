import { catalogue } from '../schema.ts';
import * as campaign from './campaign.ts';
import * as mailing from './mailing.ts';

export const events = catalogue([campaign.events, mailing.events]);
