import { type EventType, eventSchemas, type Recorded } from '../../domain/events.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { Numbered, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { audienceChanges } from './tables.ts';

const EVERYONE = '00000000-0000-0000-0000-000000000000';

// Any event is taken to hide or reveal notifications, unless it is known not to: leaving one out costs only time.
// A change here needs a new projection version.
const UNRELATED_AREAS =
  /^(Appeal|Assistant|Backup|Call|Campaign|Contact|Conversation|Email|Evidence|Impersonation|Invitation|Job|License|Notification|Stranger|Ticket|Wave|Webhook)/;
const HARMLESS: readonly EventType[] = [
  'AnnouncementSpread',
  'BlogCodeTaken',
  'BlogCommentAdded',
  'BlogCommentEdited',
  'BlogWritten',
  'CalendarEventCreated',
  'CalendarEventDescribed',
  'CalendarEventReminderDue',
  'CalendarPlacePassedOn',
  'CalendarResponseGiven',
  'CommentAdded',
  'CommunityGroupCreated',
  'CommunityGroupDescribed',
  'FriendshipIdsReserved',
  'GroupCreated',
  'GroupMembersAdded',
  'GroupRenamed',
  'GroupRoleChanged',
  'ImportedEmailMatched',
  'ImportedMemberInvited',
  'MediaDescribed',
  'MediaUploaded',
  'MemberCameOnline',
  'MemberRegistered',
  'MemberSeen',
  'MemberStayedOnline',
  'MemberWentOffline',
  'MessageEdited',
  'MessageReactionChanged',
  'MessageRequestAccepted',
  'MessageSent',
  'NewcomerArrived',
  'PictureChanged',
  'PollCreated',
  'PostCommentingChanged',
  'PostCreated',
  'PostHiddenFromFeed',
  'PostPinned',
  'PostRestoredToFeed',
  'PostSaved',
  'PostSubscribed',
  'PostUnpinned',
  'PostUnsaved',
  'PostUnsubscribed',
  'PostViewed',
  'PreferencesChanged',
  'PrivacyChanged',
  'ProfileChanged',
  'ReportFiled',
  'SecurityIncidentNoted',
  'StoryCreated',
  'StoryReacted',
  'StoryReplied',
  'StoryViewed',
  'UpkeepFinished',
  'UsernameAbandoned',
  'VoteCast',
];

function concernedBy({ type, data, stream, revision }: Recorded): string[] {
  // A first reaction has no notification yet. A later one brings that back.
  if (type === 'ReactionAdded' && (revision === 0 || data.replaces)) return [];
  if (type === 'ReactionAdded' || type === 'ReactionRemoved') return [data.authorId];
  if (
    type === 'MemberMuted' ||
    type === 'MemberUnmuted' ||
    type === 'MutedWordsChanged' ||
    type === 'PostTagRemoved'
  )
    return [data.memberId];
  if (type === 'MediaProcessed' && data.use !== 'Story') return [];
  if (/^(membership|calendarInvitation)-/.test(stream) && 'memberId' in data) return [data.memberId];
  const isBetweenTwo = stream.startsWith('relationship-') && 'otherId' in data && 'memberId' in data;
  return isBetweenTwo ? [data.memberId, data.otherId] : [EVERYONE];
}

function note(event: Recorded & Numbered, rows: Rows): void {
  for (const member_id of concernedBy(event))
    rows.put(audienceChanges, { member_id, ordinal: event.ordinal });
}

export const audienceChangeHandlers: ProjectionHandlers = Object.fromEntries(
  (Object.keys(eventSchemas) as EventType[])
    .filter((type) => !UNRELATED_AREAS.test(type) && !HARMLESS.includes(type))
    .map((type) => [type, note]),
);

/** The ordinal of the last event that may have changed which of their notifications a member can see. */
export function lastAudienceChange(memberId: Sql): Sql {
  return sql`coalesce(greatest(
    (select ordinal from audience_changes where member_id = ${memberId}),
    (select ordinal from audience_changes where member_id = ${EVERYONE}::uuid)), 0)`;
}
