import { found } from '../../domain/refusal.ts';
import type { ReplyStatus } from '../../domain/support/contact.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import { type Paging, type Slice, slice } from '../paging.ts';

export interface ContactRow {
  readonly id: string;
  readonly name: string;
  readonly email: string;
  readonly subject: string | null;
  readonly message: string;
  readonly isAnswered: boolean;
  readonly createdAt: string;
}

export interface ContactReplyRow {
  readonly id: string;
  readonly message: string;
  readonly status: ReplyStatus;
  readonly createdBy: string;
  readonly createdAt: string;
}

const isAnswered = sql`exists (select from contact_replies r where r.message_id = c.id)`;
const columns = sql`c.id, c.name, c.email, c.subject, c.message, ${isAnswered} as "isAnswered", c.created_at as "createdAt"`;

export async function requireContactMessage(
  db: Queryable,
  id: string,
): Promise<ContactRow & { replies: ContactReplyRow[] }> {
  const [[message], replies] = await Promise.all([
    db.query<ContactRow>(sql`select ${columns} from contact_messages c where c.id = ${id}`),
    db.query<ContactReplyRow>(sql`
      select id, message, status, admin_id as "createdBy", created_at as "createdAt"
      from contact_replies where message_id = ${id} order by ordinal`),
  ]);
  return { ...found(message, 'Message'), replies };
}

export function listContactMessages(
  db: Queryable,
  answered: boolean | undefined,
  paging: Paging,
): Promise<Slice<ContactRow>> {
  return slice(db, paging, {
    select: columns,
    from: sql`contact_messages c where (${answered}::boolean is null or ${isAnswered} = ${answered})`,
    orderBy: [sql`c.ordinal`],
  });
}
