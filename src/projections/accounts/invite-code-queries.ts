import { onlyRow, sql } from '../../platform/postgres/database.ts';
import type { View } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import type { invitations } from './tables.ts';

export type InvitationRow = Row<typeof invitations>;

export function listInvitations({ db, viewerId }: View, paging: Paging): Promise<Slice<InvitationRow>> {
  return slice(db, paging, {
    select: sql`i.*`,
    from: sql`invitations i where inviter_id = ${viewerId} and not is_withdrawn`,
    orderBy: [sql`i.ordinal`],
  });
}

/** How many people the viewer's invitations since then have let in, or still can. */
export async function placesOfferedSince({ db, viewerId }: View, since: Date): Promise<number> {
  const statement = sql`
    select coalesce(sum(case when is_withdrawn then uses else max_uses end), 0) as places
    from invitations where inviter_id = ${viewerId} and created_at > ${since}`;
  return (await onlyRow<{ places: number }>(db, statement)).places;
}
