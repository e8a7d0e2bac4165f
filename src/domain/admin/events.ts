import * as settings from './settings.ts';
import * as upkeep from './upkeep.ts';

export const events = { ...settings.events, ...upkeep.events };
