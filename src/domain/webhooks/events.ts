import { catalogue } from '../schema.ts';
import * as delivery from './delivery.ts';
import * as webhook from './webhook.ts';

export const events = catalogue([webhook.events, delivery.events]);
