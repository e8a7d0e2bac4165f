import { requestBackupIfDue, stopUnusedMirror, takeBackup } from '../commands/admin/backups.ts';
import { rebuildProjections, verifyProjections } from '../commands/admin/projections.ts';
import { carryOut, type Order, type Task, upkeepJob } from '../commands/admin/upkeep.ts';
import type { Kind } from '../domain/admin/upkeep.ts';
import { DAY, HOUR } from '../platform/clock.ts';
import type { Work } from './engine/work.ts';
import type { Job } from './engine/worker.ts';

const upkeep = (kind: Kind, task: Task): Job<Order> => ({
  ...upkeepJob(kind),
  run: (order, command, attempt) => carryOut(command, kind, task, order, attempt),
});

export const adminWork: Work = {
  jobs: [
    upkeep('backup', takeBackup),
    upkeep('rebuild', rebuildProjections),
    upkeep('verify', verifyProjections),
  ],
  schedules: [
    {
      name: 'back-up-if-due',
      lane: 'quick',
      onRestore: 'keep',
      everyMs: HOUR,
      run: (_period, command) => requestBackupIfDue(command),
    },
    {
      name: 'stop-unused-mirror',
      lane: 'bulk',
      onRestore: 'keep',
      everyMs: DAY,
      run: (_period, command) => stopUnusedMirror(command),
    },
  ],
};
