import { catalogue } from '../schema.ts';
import * as calendarEvent from './calendar-event.ts';
import * as calendarLink from './calendar-link.ts';
import * as invitation from './invitation.ts';
import * as response from './response.ts';

export const events = catalogue([
  calendarEvent.events,
  response.events,
  invitation.events,
  calendarLink.events,
]);
