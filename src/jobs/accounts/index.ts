import { HOUR } from '../../platform/clock.ts';
import { forgetExpiredIdTokens } from '../../vault/id-tokens.ts';
import { forgetExpiredTokens } from '../../vault/tokens.ts';
import type { Schedule } from '../engine/schedule.ts';
import type { Work } from '../engine/work.ts';
import { sendConfirmation } from './email-change.ts';
import { noteIncident } from './incidents.ts';
import { sendLinkMail } from './link-mail.ts';
import { noticeReactor, sendNotice } from './notices.ts';

const sweepTokens: Schedule = {
  name: 'sweep-tokens',
  lane: 'bulk',
  onRestore: 'keep',
  everyMs: HOUR,
  async run(_period, { services, now }) {
    await forgetExpiredTokens(services.db, now);
    await forgetExpiredIdTokens(services.db, now);
  },
};

export const accountWork: Work = {
  reactors: [noticeReactor],
  jobs: [noteIncident, sendNotice, sendLinkMail, sendConfirmation],
  schedules: [sweepTokens],
};
