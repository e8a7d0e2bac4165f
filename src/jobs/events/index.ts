import type { Work } from '../engine/work.ts';
import { eventNotices, remindOfEvents, tellGuests } from './notifications.ts';
import { dropStrandedResponses, eventUpkeep, leaveAllEvents } from './upkeep.ts';

export const eventWork: Work = {
  reactors: [{ name: 'calendar-events', isRepeatable: true, on: [eventNotices, eventUpkeep] }],
  jobs: [tellGuests, dropStrandedResponses, leaveAllEvents],
  schedules: [remindOfEvents],
};
