import { job } from '../../platform/job-queue.ts';
import type { Reactor } from '../engine/reactor.ts';
import { eraseKeys } from '../erasure.ts';
import type { Work } from '../work.ts';
import { sendCampaign } from './sending.ts';

const campaignReactor: Reactor = {
  name: 'campaigns',
  on: {
    // The job itself waits for the campaign's time.
    CampaignScheduled: ({ data: { campaignId, run } }, { enqueue }) =>
      enqueue(job(sendCampaign, { campaignId, run })),
    CampaignResumed: ({ data }, { enqueue }) => enqueue(job(sendCampaign, data)),
    CampaignDeleted: ({ data }, { enqueue }) => enqueue(job(eraseKeys, { ids: [data.campaignId] })),
  },
};

export const campaignWork: Work = { reactors: [campaignReactor], jobs: [sendCampaign] };
