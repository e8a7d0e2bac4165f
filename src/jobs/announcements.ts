import { deliverBatch, withdrawBatch } from '../commands/announcements.ts';
import { newCommand } from '../commands/engine/command.ts';
import { enqueue, job } from '../platform/queue/queue.ts';
import type { Reactor, ReactorHandlers } from './engine/reactor.ts';
import type { Work } from './engine/work.ts';
import type { Job } from './engine/worker.ts';

/** In one series, a withdrawal cannot overtake the batch that is being delivered. */
const series = 'announcements';

const deliverAnnouncement: Job<{ announcementId: string }> = {
  name: 'deliver-announcement',
  lane: 'bulk',
  onRestore: 'keep',
  series,
  async run({ announcementId }, { services }, { signal }) {
    while (!(await deliverBatch(newCommand(services, undefined), announcementId))) {
      if (signal.aborted) return enqueue(services.db, [job(deliverAnnouncement, { announcementId })]);
    }
  },
};

const withdrawAnnouncement: Job<{ announcementId: string; afterId?: string }> = {
  name: 'withdraw-announcement',
  lane: 'bulk',
  onRestore: 'keep',
  series,
  async run({ announcementId, afterId }, command) {
    const lastId = await withdrawBatch(command, announcementId, afterId);
    if (!lastId) return;
    await enqueue(command.services.db, [job(withdrawAnnouncement, { announcementId, afterId: lastId })]);
  },
};

const handlers: ReactorHandlers = {
  AnnouncementMade: ({ data: { announcementId } }, command) =>
    command.enqueue(job(deliverAnnouncement, { announcementId })),
  AnnouncementDeleted: ({ data: { announcementId } }, { enqueue }) =>
    enqueue(job(withdrawAnnouncement, { announcementId })),
};

const announcementReactor: Reactor = {
  name: 'announcements',
  on: [handlers],
};

export const announcementWork: Work = {
  reactors: [announcementReactor],
  jobs: [deliverAnnouncement, withdrawAnnouncement],
};
