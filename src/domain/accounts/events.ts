import { catalogue } from '../schema.ts';
import * as impersonation from './impersonation.ts';
import * as imports from './import.ts';
import * as profile from './profile.ts';
import * as security from './security.ts';

export const events = catalogue([profile.events, security.events, impersonation.events, imports.events]);
