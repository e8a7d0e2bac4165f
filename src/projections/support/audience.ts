import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';

/** Someone who looks at tickets. The session says whether they are staff: an impersonation is not. */
export interface Reader {
  readonly db: Queryable;
  readonly id: string;
  readonly isStaff: boolean;
}

/** Blocks play no part: a member cannot hide from the staff, nor lose their help by blocking one. */
export function canSeeTicket({ id, isStaff }: Reader, ticketAlias: string): Sql {
  return isStaff ? sql`true` : sql`${raw(ticketAlias)}.author_id = ${id}`;
}

/** For a comment on a ticket that the reader sees. Notes are kept even from an author who is on the staff. */
export function canSeeTicketComment({ id, isStaff }: Reader, commentAlias: string): Sql {
  const comment = raw(commentAlias);
  return sql`(not ${comment}.is_internal or (${isStaff}::boolean and ${comment}.ticket_author_id <> ${id}))`;
}
