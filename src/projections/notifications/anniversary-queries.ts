import type { Dates } from '../../domain/notifications/anniversaries.ts';
import { DEFAULTS } from '../../domain/notifications/preferences.ts';
import { type Database, sql } from '../../platform/postgres/database.ts';
import { isYetToArrive } from '../accounts/invitation-queries.ts';

export interface MemberDates extends Dates {
  readonly id: string;
}

/** Members who were born, or joined, on one of some days (MM-DD), in the order of their ids. */
export function membersWithDates(
  db: Database,
  days: readonly string[],
  afterId: string | undefined,
  limit: number,
): Promise<MemberDates[]> {
  return db.adHoc.query(sql`
    select id, date_of_birth as "dateOfBirth", created_at as "joinedAt",
      coalesce((select chosen ->> 'timeZone' from preferences where member_id = m.id), ${DEFAULTS.timeZone}) as "timeZone"
    from members m
    where (${afterId}::uuid is null or id > ${afterId}) and not suspended and not ${isYetToArrive('m')}
      and (to_char(date_of_birth, 'MM-DD') = any(${days}) or to_char(created_at, 'MM-DD') = any(${days}))
    order by id limit ${limit}`);
}
