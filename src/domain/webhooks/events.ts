import * as delivery from './delivery.ts';
import * as webhook from './webhook.ts';

export const events = { ...webhook.events, ...delivery.events };
