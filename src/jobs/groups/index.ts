import type { Work } from '../engine/work.ts';
import { announceGroupPost, groupNotices } from './notifications.ts';
import { emptyGroup, groupUpkeep, leaveAllGroups } from './upkeep.ts';

export const groupWork: Work = {
  reactors: [{ name: 'groups', isRepeatable: true, on: [groupNotices, groupUpkeep] }],
  jobs: [announceGroupPost, emptyGroup, leaveAllGroups],
};
