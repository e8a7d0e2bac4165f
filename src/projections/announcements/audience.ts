import { raw, type Sql, sql } from '../../platform/postgres/database.ts';

// An announcement's notifications hold no text, only its id. These take the alias of a notification.

function ofAnnouncement(notificationAlias: string, value: Sql): Sql {
  const notification = raw(notificationAlias);
  return sql`case when ${notification}.type = 'SystemAnnouncement' then (
    select ${value} from announcements announcement where announcement.id = (${notification}.context ->> 'announcementId')::uuid) end`;
}

/** The wording of the announcement that a notification stands for; null for any other notification. */
export function announcedWording(notificationAlias: string): Sql {
  return ofAnnouncement(
    notificationAlias,
    sql`jsonb_build_object('title', announcement.title, 'message', announcement.message)`,
  );
}

export function isNotWithdrawn(notificationAlias: string): Sql {
  return sql`(${ofAnnouncement(notificationAlias, sql`announcement.deleted`)} is not true)`;
}
