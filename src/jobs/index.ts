import { requireUnique } from '../domain/unique.ts';
import { closureWork } from './accounts/closure.ts';
import { accountWork } from './accounts/index.ts';
import { adminWork } from './admin.ts';
import { announcementWork } from './announcements.ts';
import { blogWork } from './blogs.ts';
import { callWork } from './calls.ts';
import { campaignWork } from './campaigns/index.ts';
import { chatWork } from './chat/index.ts';
import type { Reactor } from './engine/reactor.ts';
import type { Schedule } from './engine/schedule.ts';
import type { Work } from './engine/work.ts';
import type { Job } from './engine/worker.ts';
import { erasureWork } from './erasure.ts';
import { eventWork } from './events/index.ts';
import { groupWork } from './groups/index.ts';
import { mediaWork } from './media/index.ts';
import { moderationWork } from './moderation/index.ts';
import { notificationWork } from './notifications/index.ts';
import { postWork } from './posts/index.ts';
import { presenceWork } from './presence.ts';
import { pushWork } from './push/index.ts';
import { storyWork } from './stories.ts';
import { strangerWork } from './strangers.ts';
import { supportWork } from './support/index.ts';
import { webhookWork } from './webhooks/index.ts';

const work: readonly Work[] = [
  notificationWork,
  erasureWork,
  mediaWork,
  postWork,
  moderationWork,
  storyWork,
  groupWork,
  eventWork,
  accountWork,
  chatWork,
  callWork,
  strangerWork,
  pushWork,
  presenceWork,
  blogWork,
  announcementWork,
  supportWork,
  campaignWork,
  webhookWork,
  adminWork,
];

export const droppedOnRestore: readonly string[] = work
  .flatMap((area) => area.jobs ?? [])
  .filter(({ onRestore }) => onRestore === 'drop')
  .map(({ name }) => name);

const areas = [...work, closureWork(droppedOnRestore)];

export const reactors: readonly Reactor[] = areas.flatMap((area) => area.reactors ?? []);
export const schedules: readonly Schedule[] = areas.flatMap((area) => area.schedules ?? []);
export const jobs: readonly Job[] = [...schedules, ...areas.flatMap((area) => area.jobs ?? [])];

requireUnique(
  'reactor',
  reactors.map(({ name }) => name),
);
requireUnique(
  'job',
  jobs.map(({ name }) => name),
);
