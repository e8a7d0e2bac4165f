import { z } from 'zod';
import { type EventOf, event, notPersonal } from '../schema.ts';

export const streamName = (actId: string): string => `staff-act-${actId}`;

const act = z.enum([
  'backupDownloaded',
  'backupDeleted',
  'jobRetried',
  'jobDiscarded',
  'masterKeyRotated',
  'jwtSecretRotated',
  'passwordWithdrawn',
  'secondFactorRemoved',
  'accountErased',
]);
export type Act = z.output<typeof act>;

export const events = {
  StaffActed: event({
    summary: 'An admin or the operator acted on a backup, a job, a key or an account, which `subject` names.',
    facts: { act, subject: notPersonal.optional() },
  }),
};
export type Event = EventOf<typeof events>;
