import { NIL } from 'uuid';
import { found } from '../../domain/refusal.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import { type Paging, type Slice, slice } from '../paging.ts';

export interface AnnouncementRow {
  readonly id: string;
  readonly title: string;
  readonly message: string;
  readonly createdBy: string;
  readonly createdAt: string;
  readonly recipientCount: number;
  readonly deliveredAt: string | null;
}

const columns = sql`id, title, message, admin_id as "createdBy", created_at as "createdAt",
  recipient_count as "recipientCount", delivered_at as "deliveredAt"`;

export async function requireAnnouncement(db: Queryable, id: string): Promise<AnnouncementRow> {
  const [row] = await db.query<AnnouncementRow>(
    sql`select ${columns} from announcements where id = ${id} and not deleted`,
  );
  return found(row, 'Announcement');
}

export function listAnnouncements(db: Queryable, paging: Paging): Promise<Slice<AnnouncementRow>> {
  return slice(db, paging, {
    select: columns,
    from: sql`announcements where not deleted`,
    orderBy: [sql`ordinal`],
  });
}

/** Those who were members when the announcement was made, and still are, in the order of their ids. */
export async function addresseeIds(
  db: Queryable,
  announcementId: string,
  afterId: string | undefined,
  limit: number,
): Promise<string[]> {
  const rows = await db.query<{ id: string }>(sql`
    select m.id from members m
    where m.id > ${afterId ?? NIL} and not m.closed
      and m.ordinal < (select a.ordinal from announcements a where a.id = ${announcementId})
    order by m.id limit ${limit}`);
  return rows.map(({ id }) => id);
}
