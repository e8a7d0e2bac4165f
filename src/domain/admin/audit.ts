import type { EventType, Recorded } from '../events.ts';

/** The events that the staff or the operator bring about. */
export const AUDITED = [
  'AccountErased',
  'AnnouncementDeleted',
  'AnnouncementMade',
  'AppealDecided',
  'ApplicationSettingsChanged',
  'BackupDeleted',
  'BackupDownloaded',
  'BackupStarted',
  'CampaignCancelled',
  'CampaignDeleted',
  'CampaignDrafted',
  'CampaignEdited',
  'CampaignScheduled',
  'CampaignUnscheduled',
  'ContactMessageDeleted',
  'ContactReplyWritten',
  'EmailChanged',
  'ImpersonationEnded',
  'ImpersonationStarted',
  'JobDiscarded',
  'JobRetried',
  'JwtSecretRotated',
  'LicenseIssued',
  'LicenseRevoked',
  'MasterKeyRotated',
  'ModeratorActed',
  'NewcomerTrusted',
  'NotificationCreated',
  'PasswordWithdrawn',
  'RoleGranted',
  'RoleRevoked',
  'SecondFactorRemoved',
  'SignUpApproved',
  'TicketAssigned',
  'TicketCommentAdded',
  'TicketPrioritised',
  'TicketReopened',
  'TicketResolved',
  'UpkeepFinished',
  'WaveDecided',
  'WebhookChanged',
  'WebhookDeleted',
  'WebhookRegistered',
] as const satisfies readonly EventType[];
export type Audited = (typeof AUDITED)[number];

/** Members and Kith itself cause some of those types too. */
export function isStaffAct({ type, data, metadata: { actorId } }: Recorded<Audited>): boolean {
  if (type === 'EmailChanged') return data.cause === 'admin';
  if (type === 'NotificationCreated') return Boolean(actorId) && Object.keys(data.context).length === 0;
  if (type === 'UpkeepFinished') return Boolean(data.adminId);
  if (type === 'WebhookChanged') return Boolean(actorId);
  return 'ticketId' in data ? Boolean(actorId) && actorId !== data.authorId : true;
}
