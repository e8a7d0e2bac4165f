import { guardingMessage, guardingPost } from '../../domain/notifications/notification.ts';
import { PRIORITIES, rulesOf } from '../../domain/notifications/types.ts';
import { sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { audienceChangeHandlers } from './audience-changes.ts';
import { audienceChanges, notifications, preferences } from './tables.ts';

const handlers: ProjectionHandlers = {
  NotificationCreated({ data, time, ordinal, revision }, rows) {
    rows.put(notifications, {
      id: data.notificationId,
      member_id: data.memberId,
      sender_id: data.senderId,
      type: data.type,
      priority: PRIORITIES.indexOf(rulesOf(data.type).priority),
      status: 'Unread',
      post_id: guardingPost(data.context),
      comment_id: data.context.commentId,
      story_id: data.context.storyId,
      message_id: guardingMessage(data.context),
      context: data.context,
      custom: data.custom,
      is_persistent: data.isPersistent,
      created_at: time,
      expires_at: data.expiresAt,
      ordinal,
      changed_ordinal: ordinal,
      revision,
    });
  },
  NotificationMarked({ data: { notificationId, status }, time, ordinal, revision }, rows) {
    const readAt = { Read: { read_at: time }, Unread: { read_at: null }, Dismissed: {}, Archived: {} }[
      status
    ];
    rows.patch(
      notifications,
      { id: notificationId },
      { status, revision, changed_ordinal: ordinal, ...readAt },
    );
  },
  NotificationDeleted({ data, ordinal }, rows) {
    rows.patch(
      notifications,
      { id: data.notificationId },
      { deleted: true, custom: null, changed_ordinal: ordinal },
    );
  },
  MemberRegistered({ data }, rows) {
    rows.put(preferences, { member_id: data.memberId, chosen: { timeZone: data.timeZone } });
  },
  PreferencesChanged({ data }, rows) {
    rows.run(
      sql`update preferences set chosen = chosen || ${data.changes ?? {}} where member_id = ${data.memberId}`,
    );
  },
};

export const notificationsProjection: Projection = {
  name: 'notifications',
  version: 5,
  tables: [notifications, audienceChanges, preferences],
  on: [audienceChangeHandlers, handlers],
};
