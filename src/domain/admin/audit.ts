import type { EventType, Recorded } from '../events.ts';

/** A group's own moderators bring these about too, so they count only from one who has a role on the site. */
export const ACTS_IN_GROUPS = [
  'CalendarEventCancelled',
  'CommunityGroupApprovalSet',
  'CommunityGroupCoverChanged',
  'CommunityGroupDeleted',
  'CommunityGroupDescribed',
  'CommunityGroupNarrowed',
  'GroupItemRemoved',
  'GroupPostApproved',
  'GroupPostPinned',
  'GroupPostUnpinned',
  'GroupReportDismissed',
  'MembershipBanned',
  'MembershipBegan',
  'MembershipDeclined',
  'MembershipEnded',
  'MembershipOffered',
  'MembershipRoleChanged',
  'MembershipUnbanned',
] as const satisfies readonly EventType[];

/** The events that the staff or the operator bring about. */
export const AUDITED = [
  ...ACTS_IN_GROUPS,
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
  if (type === 'CalendarEventCancelled') return Boolean(actorId) && actorId !== data.hostId;
  if (type.startsWith('Membership')) return 'byId' in data && Boolean(data.byId);
  if (type === 'EmailChanged') return data.cause === 'admin';
  if (type === 'NotificationCreated') return Boolean(actorId) && Object.keys(data.context).length === 0;
  if (type === 'UpkeepFinished') return Boolean(data.adminId);
  if (type === 'WebhookChanged') return Boolean(actorId);
  return 'ticketId' in data ? Boolean(actorId) && actorId !== data.authorId : true;
}
