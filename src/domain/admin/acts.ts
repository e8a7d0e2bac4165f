import { type EventOf, event, id, notPersonal } from '../schema.ts';

/** For what an admin or the operator does to things that are not themselves in the log. */
export const streamName = (actId: string): string => `staff-act-${actId}`;

const backup = { file: notPersonal };
const job = { job: notPersonal, jobId: notPersonal };
const member = { memberId: id };

export const events = {
  BackupStarted: event({ summary: 'The operator began an archive at the command line.', facts: backup }),
  BackupDownloaded: event({ summary: 'An admin downloaded an archive.', facts: backup }),
  BackupDeleted: event({ summary: 'An admin deleted an archive.', facts: backup }),
  JobRetried: event({ summary: 'An admin started a failed job again.', facts: job }),
  JobDiscarded: event({ summary: 'An admin gave up a failed job.', facts: job }),
  MasterKeyRotated: event({
    summary: 'The operator moved to a new master key.',
    facts: { keyId: notPersonal },
  }),
  JwtSecretRotated: event({ summary: 'The operator replaced the secret that signs tokens.', facts: {} }),
  PasswordWithdrawn: event({ summary: "The staff ended a member's password.", facts: member }),
  SecondFactorRemoved: event({
    summary: "The staff switched a member's two-factor sign-in off.",
    facts: member,
  }),
  AccountErased: event({ summary: 'The staff erased an account. Its closing follows.', facts: member }),
};
export type Event = EventOf<typeof events>;
