import { NOTICE_JOB, noticeMail } from '../../commands/accounts/rescue.ts';
import { stateOf } from '../../commands/execute.ts';
import * as Profile from '../../domain/accounts/profile.ts';
import type { Job } from '../engine/worker.ts';
import { sendMail } from '../mail.ts';

export const sendNotice: Job<NonNullable<typeof NOTICE_JOB.payload>> = {
  ...NOTICE_JOB,
  async run({ mailId, memberId, notice, emailIndex }, { services }) {
    const { standing, emails } = await stateOf(services, Profile.stream(memberId));
    const to = standing === 'registered' && emails[emailIndex];
    if (to) await sendMail(services, { id: mailId, to, ...noticeMail(services.settings, notice) });
  },
};
