import { job } from '../../platform/queue/queue.ts';
import type { Reactor, ReactorHandlers } from '../engine/reactor.ts';
import type { Work } from '../engine/work.ts';
import { sendCampaign } from './sending.ts';

const handlers: ReactorHandlers = {
  // The job itself waits for the campaign's time.
  CampaignScheduled: ({ data: { campaignId, run } }, { enqueue }) =>
    enqueue(job(sendCampaign, { campaignId, run })),
  CampaignResumed: ({ data }, { enqueue }) => enqueue(job(sendCampaign, data)),
};

const campaignReactor: Reactor = {
  name: 'campaigns',
  on: [handlers],
};

export const campaignWork: Work = { reactors: [campaignReactor], jobs: [sendCampaign] };
