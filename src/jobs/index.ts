import { accountWork } from './accounts/index.ts';
import { adminWork } from './admin/index.ts';
import { announcementWork } from './announcements/index.ts';
import { assistantWork } from './assistant/index.ts';
import { blogWork } from './blogs/index.ts';
import { callWork } from './calls/index.ts';
import { campaignWork } from './campaigns/index.ts';
import { chatWork } from './chat/index.ts';
import { closureReactions, eraseMember } from './closure.ts';
import { deliveryWork } from './delivery/index.ts';
import type { Reactor } from './engine/reactor.ts';
import type { Schedule } from './engine/schedule.ts';
import type { Job } from './engine/worker.ts';
import { deletionReactions, eraseKeys, sweepVault } from './erasure.ts';
import { mediaWork } from './media/index.ts';
import { notificationWork } from './notifications/index.ts';
import { screeningWork } from './screening/index.ts';
import { storyWork } from './stories.ts';
import { strangerWork } from './strangers/index.ts';
import { supportWork } from './support/index.ts';
import { webhookWork } from './webhooks/index.ts';
import type { Work } from './work.ts';

const erasureWork: Work = {
  reactors: [{ name: 'erasure', on: { ...deletionReactions, ...closureReactions } }],
  jobs: [eraseKeys, eraseMember],
  schedules: [sweepVault],
};

const areas: readonly Work[] = [
  notificationWork,
  erasureWork,
  mediaWork,
  screeningWork,
  storyWork,
  accountWork,
  chatWork,
  callWork,
  strangerWork,
  deliveryWork,
  blogWork,
  announcementWork,
  supportWork,
  campaignWork,
  assistantWork,
  webhookWork,
  adminWork,
];

export const reactors: readonly Reactor[] = areas.flatMap((area) => area.reactors ?? []);
export const schedules: readonly Schedule[] = areas.flatMap((area) => area.schedules ?? []);
export const jobs: readonly Job[] = [...schedules, ...areas.flatMap((area) => area.jobs ?? [])];
