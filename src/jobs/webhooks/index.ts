import type { Work } from '../engine/work.ts';
import { webhookReactor } from './reactor.ts';
import { sendWebhook } from './send.ts';

export const webhookWork: Work = { reactors: [webhookReactor], jobs: [sendWebhook] };
