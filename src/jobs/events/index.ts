import type { Work } from '../engine/work.ts';
import { eventNotices, remindOfEvents, tellGuests, tellUndecided } from './notifications.ts';
import { dropStrandedResponses, eventUpkeep, followSuspension, leaveAllEvents } from './upkeep.ts';

export const eventWork: Work = {
  reactors: [{ name: 'calendar-events', isRepeatable: true, on: [eventNotices, eventUpkeep] }],
  jobs: [tellGuests, tellUndecided, dropStrandedResponses, followSuspension, leaveAllEvents],
  schedules: [remindOfEvents],
};
