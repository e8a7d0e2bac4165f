import { PRIORITIES, type Priority } from '../../domain/notifications/types.ts';
import { found } from '../../domain/refusal.ts';
import type { Status } from '../../domain/support/ticket.ts';
import { type Queryable, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardFrom, cardOf, type MemberCard } from '../accounts/queries.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { canSeeTicket, canSeeTicketComment, type Reader } from './audience.ts';

export interface TicketRow {
  readonly id: string;
  readonly subject: string;
  readonly description: string;
  readonly status: Status;
  readonly priority: Priority;
  readonly author: MemberCard;
  readonly assignee: MemberCard | null;
  readonly commentCount: number;
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly resolvedAt: string | null;
}

const staff = sql`select r.member_id as id from member_roles r join members m on m.id = r.member_id where not m.suspended`;

/** The tickets of someone who has left the staff are back in the queue. */
const assigneeId = sql`(${staff} and r.member_id = t.assignee_id limit 1)`;

const status = sql`case when t.resolved_at is not null then 'Resolved'
  when ${assigneeId} is null then 'Open' else 'InProgress' end`;

const ticketColumns = (reader: Reader): Sql => sql`
  t.id, t.subject, t.description, ${status} as status, t.priority,
  ${cardOf(sql`t.author_id`)} as author, ${cardOf(assigneeId)} as assignee,
  (select count(*) from ticket_comments c where c.ticket_id = t.id and ${canSeeTicketComment(reader, 'c')}) as "commentCount",
  t.created_at as "createdAt", t.updated_at as "updatedAt", t.resolved_at as "resolvedAt"`;

export async function requireTicket(reader: Reader, id: string): Promise<TicketRow> {
  const [row] = await reader.db.query<TicketRow>(
    sql`select ${ticketColumns(reader)} from tickets t where t.id = ${id} and ${canSeeTicket(reader, 't')}`,
  );
  return found(row, 'Ticket');
}

export interface TicketFilter {
  readonly status?: Status;
  readonly priority?: Priority;
  readonly authorId?: string;
  readonly assigneeId?: string;
}

const SORT_KEYS: Record<string, Sql[]> = {
  updatedAt: [sql`t.updated_at`],
  priority: [sql`array_position(${PRIORITIES}::text[], t.priority)`],
};

export function listTickets(reader: Reader, filter: TicketFilter, paging: Paging): Promise<Slice<TicketRow>> {
  return slice(reader.db, paging, {
    select: ticketColumns(reader),
    from: sql`tickets t where ${canSeeTicket(reader, 't')}
      and t.priority = coalesce(${filter.priority}, t.priority)
      and t.author_id = coalesce(${filter.authorId}, t.author_id)
      and (${filter.status}::text is null or ${status} = ${filter.status})
      and (${filter.assigneeId}::uuid is null or ${assigneeId} = ${filter.assigneeId})`,
    orderBy: [...(SORT_KEYS[paging.sortBy] ?? []), sql`t.ordinal`],
  });
}

export interface TicketCommentRow {
  readonly id: string;
  readonly ticketId: string;
  readonly author: MemberCard | null;
  readonly content: string;
  readonly isFromStaff: boolean;
  readonly isInternal: boolean;
  readonly createdAt: string;
}

const commentColumns = sql`
  c.id, c.ticket_id as "ticketId", c.content, c.created_at as "createdAt",
  (select ${cardFrom('writer')} from members writer where writer.id = c.writer_id and not writer.closed) as author,
  c.writer_id <> c.ticket_author_id as "isFromStaff", c.is_internal as "isInternal"`;

const visibleComments = (reader: Reader): Sql => sql`
  ticket_comments c join tickets t on t.id = c.ticket_id
  where ${canSeeTicket(reader, 't')} and ${canSeeTicketComment(reader, 'c')}`;

export async function requireTicketComment(reader: Reader, id: string): Promise<TicketCommentRow> {
  const [row] = await reader.db.query<TicketCommentRow>(
    sql`select ${commentColumns} from ${visibleComments(reader)} and c.id = ${id}`,
  );
  return found(row, 'Comment');
}

export function listTicketComments(
  reader: Reader,
  ticketId: string,
  paging: Paging,
): Promise<Slice<TicketCommentRow>> {
  return slice(reader.db, paging, {
    select: commentColumns,
    from: sql`${visibleComments(reader)} and c.ticket_id = ${ticketId}`,
    orderBy: [sql`c.ordinal`],
  });
}

export async function isOnStaff(db: Queryable, memberId: string): Promise<boolean> {
  return (await db.query(sql`${staff} and r.member_id = ${memberId}`)).length > 0;
}

/** Who on the staff looks after a ticket: its assignee, or everyone while it has none. Never its author. */
export async function responsibleStaffIds(db: Queryable, ticketId: string): Promise<string[]> {
  const rows = await db.query<{ id: string }>(sql`
    select distinct responsible.id from tickets t, (${staff}) responsible
    where t.id = ${ticketId} and responsible.id <> t.author_id and responsible.id = coalesce(${assigneeId}, responsible.id)`);
  return rows.map(({ id }) => id);
}
