import { catalogue } from '../schema.ts';
import * as impersonation from './impersonation.ts';
import * as imports from './import.ts';
import * as invitation from './invitation.ts';
import * as profile from './profile.ts';
import * as security from './security.ts';
import * as signUp from './sign-up.ts';

export const events = catalogue([
  profile.events,
  security.events,
  impersonation.events,
  imports.events,
  signUp.events,
  invitation.events,
]);
