import { catalogue } from '../schema.ts';
import * as acts from './acts.ts';
import * as settings from './settings.ts';
import * as upkeep from './upkeep.ts';

export const events = catalogue([acts.events, settings.events, upkeep.events]);
