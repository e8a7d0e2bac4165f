import { forgetExpiredTokens } from '../../eventstore/vault/tokens.ts';
import { HOUR } from '../../platform/clock.ts';
import type { Schedule } from '../engine/schedule.ts';
import type { Work } from '../work.ts';
import { noteIncident } from './incidents.ts';
import { sendLinkMail } from './link-mail.ts';

const sweepTokens: Schedule = {
  name: 'sweep-tokens',
  everyMs: HOUR,
  run: (_period, { services, now }) => forgetExpiredTokens(services.db, now),
};

export const accountWork: Work = { jobs: [noteIncident, sendLinkMail], schedules: [sweepTokens] };
