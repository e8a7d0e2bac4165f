import type { Work } from '../work.ts';
import { webhookReactor } from './reactor.ts';
import { sendWebhook } from './send.ts';

export const webhookWork: Work = { reactors: [webhookReactor], jobs: [sendWebhook] };
