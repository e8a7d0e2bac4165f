import type { Context, Custom } from '../../domain/notifications/notification.ts';
import type { Preferences } from '../../domain/notifications/preferences.ts';
import type { NotificationType, Status } from '../../domain/notifications/types.ts';
import { bigint, flag, integer, json, nullable, oneOf, table, timestamp, uuid } from '../engine/table.ts';

/** A deleted notification leaves a row without text, so that a client can learn of the deletion. */
export const notifications = table({
  name: 'notifications',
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
  key: ['id'],
  indexes: [
    '(member_id, changed_ordinal)',
    '(member_id, status, priority, ordinal) where not deleted',
    "(member_id, (context ->> 'conversationId'), ordinal) where status = 'Unread' and not deleted and context ->> 'conversationId' is not null",
  ],
  owner: { column: 'member_id', purge: 'delete', exported: false },
});

/** Tells whether a remembered count of an inbox still holds. */
export const audienceChanges = table({
  name: 'audience_changes',
  columns: { member_id: uuid, ordinal: bigint },
  key: ['member_id'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
});

/** Only what a member has chosen; the rest are the defaults. */
export const preferences = table({
  name: 'preferences',
  columns: { member_id: uuid, chosen: json<Partial<Preferences>>() },
  key: ['member_id'],
  // Exported with the profile.
  owner: { column: 'member_id', purge: 'delete', exported: false },
});
