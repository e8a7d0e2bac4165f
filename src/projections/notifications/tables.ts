import type { Context, Custom } from '../../domain/notifications/notification.ts';
import type { Preferences } from '../../domain/notifications/preferences.ts';
import type { NotificationType, Status } from '../../domain/notifications/types.ts';
import { bigint, flag, integer, json, nullable, oneOf, table, timestamp, uuid } from '../engine/table.ts';

export const notifications = table({
  name: 'notifications',
  description:
    "Members' notifications. A deleted one leaves a row without text, so that a client can learn of the deletion.",
  columns: {
    id: uuid,
    member_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    changed_ordinal: bigint,
    priority: integer,
    revision: integer,
    deleted: flag,
    is_persistent: flag,
    status: oneOf<Status>(),
    type: oneOf<NotificationType>(),
    sender_id: nullable(uuid),
    post_id: nullable(uuid),
    comment_id: nullable(uuid),
    story_id: nullable(uuid),
    message_id: nullable(uuid),
    read_at: nullable(timestamp),
    expires_at: nullable(timestamp),
    context: json<Context>(),
    custom: nullable(json<Custom>()),
  },
  notes: {
    member_id: 'The recipient.',
    priority: '0 to 3: Low, Normal, High, Urgent.',
    context: 'The ids and numbers that its wording and link need.',
    custom: 'The wording of one that an admin wrote.',
  },
  key: ['id'],
  indexes: [
    '(member_id, changed_ordinal)',
    '(member_id, status, priority, ordinal) where not deleted',
    "(member_id, (context ->> 'conversationId'), ordinal) where status = 'Unread' and not deleted and context ->> 'conversationId' is not null",
  ],
  owner: { column: 'member_id', purge: 'delete', exported: false },
});

export const audienceChanges = table({
  name: 'audience_changes',
  description:
    'The last event that may have hidden or revealed notifications. It tells whether a remembered count of an inbox still holds.',
  columns: { member_id: uuid, ordinal: bigint },
  notes: { member_id: 'Whose inbox. All zeros stands for everyone.', ordinal: 'The ordinal of that event.' },
  key: ['member_id'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
});

export const preferences = table({
  name: 'preferences',
  description: 'Notification preferences.',
  columns: { member_id: uuid, chosen: json<Partial<Preferences>>() },
  notes: {
    chosen: 'Only what the member has chosen; the rest are the defaults.',
  },
  key: ['member_id'],
  // Exported with the profile.
  owner: { column: 'member_id', purge: 'delete', exported: false },
});
