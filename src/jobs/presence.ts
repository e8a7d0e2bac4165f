import { sweepDeadNodes } from '../commands/presence.ts';
import { MINUTE } from '../platform/clock.ts';
import type { Schedule } from './engine/schedule.ts';
import type { Work } from './engine/work.ts';

const sweepPresence: Schedule = {
  name: 'sweep-presence',
  lane: 'quick',
  onRestore: 'keep',
  everyMs: MINUTE,
  run: (_period, { services }) => sweepDeadNodes(services),
};

export const presenceWork: Work = { schedules: [sweepPresence] };
