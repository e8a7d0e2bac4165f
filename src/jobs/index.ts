import { accountWork } from './accounts/index.ts';
import { blogWork } from './blogs/index.ts';
import { callWork } from './calls/index.ts';
import { chatWork } from './chat/index.ts';
import { contentNotifications } from './content-notifications.ts';
import { deliveryWork } from './delivery/index.ts';
import type { Reactor } from './engine/reactor.ts';
import type { Schedule } from './engine/schedule.ts';
import type { Job } from './engine/worker.ts';
import { eraseKeys, erasureReactor, sweepVault } from './erasure.ts';
import { graphNotifications } from './graph-notifications.ts';
import { dropUnclaimedMedia, eraseFiles, sweepMedia } from './media/clean-up.ts';
import { processMedia } from './media/processing.ts';
import { mediaReactor } from './media/reactor.ts';
import { screenItem, sendAlertMail } from './screening/jobs.ts';
import { screeningReactor } from './screening/reactor.ts';
import { archiveStories, storyNotifications } from './stories.ts';
import { strangerWork } from './strangers/index.ts';
import type { Work } from './work.ts';

const areas: readonly Work[] = [
  {
    reactors: [
      {
        name: 'notifications',
        on: { ...graphNotifications, ...contentNotifications, ...storyNotifications },
      },
    ],
  },
  { reactors: [erasureReactor], jobs: [eraseKeys], schedules: [sweepVault] },
  {
    reactors: [mediaReactor],
    jobs: [...Object.values(processMedia), eraseFiles, dropUnclaimedMedia],
    schedules: [sweepMedia],
  },
  { reactors: [screeningReactor], jobs: [screenItem, sendAlertMail] },
  { schedules: [archiveStories] },
  accountWork,
  chatWork,
  callWork,
  strangerWork,
  deliveryWork,
  blogWork,
];

export const reactors: readonly Reactor[] = areas.flatMap((area) => area.reactors ?? []);
export const schedules: readonly Schedule[] = areas.flatMap((area) => area.schedules ?? []);
export const jobs: readonly Job[] = [...schedules, ...areas.flatMap((area) => area.jobs ?? [])];
