import { found } from '../../domain/refusal.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import { beginningOf } from '../../platform/text/beginning.ts';
import type { View } from '../audience.ts';
import { mapSlice, type Paging, type Slice, slice } from '../paging.ts';

export interface ConversationRow {
  readonly id: string;
  readonly title: string | null;
  readonly messagesCount: number;
  readonly createdAt: string;
  readonly updatedAt: string;
}

type Stored = ConversationRow & { readonly firstQuestion: string | null };

const TITLE_LENGTH = 80;

/** Without a title of its own, it goes by the beginning of its first question. */
function titled({ firstQuestion, ...conversation }: Stored): ConversationRow {
  if (conversation.title !== null || firstQuestion === null) return conversation;
  return { ...conversation, title: beginningOf(firstQuestion.trim(), TITLE_LENGTH) };
}

const conversationColumns = sql`
  c.id, 2 * c.exchange_count as "messagesCount", c.created_at as "createdAt", c.updated_at as "updatedAt",
  c.title, (
    select question from assistant_exchanges where conversation_id = c.id order by ordinal limit 1
  ) as "firstQuestion"`;

const ownConversations = ({ viewerId }: View): Sql =>
  sql`assistant_conversations c where c.member_id = ${viewerId}`;

export async function listConversations(view: View, paging: Paging): Promise<Slice<ConversationRow>> {
  const page = await slice<Stored>(view.db, paging, {
    select: conversationColumns,
    from: ownConversations(view),
    orderBy: [sql`c.updated_ordinal`],
  });
  return mapSlice(page, titled);
}

export async function requireConversation(view: View, id: string): Promise<ConversationRow> {
  const [conversation] = await view.db.query<Stored>(
    sql`select ${conversationColumns} from ${ownConversations(view)} and c.id = ${id}`,
  );
  return titled(found(conversation, 'Conversation'));
}

export interface MessageRow {
  readonly id: string;
  readonly conversationId: string;
  readonly role: 'user' | 'assistant';
  readonly content: string;
  readonly toolsUsed: string[];
  readonly createdAt: string;
}

const messageColumns = sql`m.id, e.conversation_id as "conversationId", m.role, m.content,
  m.tools_used as "toolsUsed", m.created_at as "createdAt"`;

/** An exchange reads as two messages. */
const messagesOf = ({ viewerId }: View, conversationId: string): Sql => sql`
  assistant_exchanges e, lateral (values
    (0, e.question_id, 'user', e.question, '{}'::text[], e.asked_at),
    (1, e.answer_id, 'assistant', e.answer, e.tools_used, e.answered_at)
  ) m (turn, id, role, content, tools_used, created_at)
  where e.conversation_id = ${conversationId} and e.member_id = ${viewerId}`;

export function listMessages(view: View, conversationId: string, paging: Paging): Promise<Slice<MessageRow>> {
  return slice(view.db, paging, {
    select: messageColumns,
    from: messagesOf(view, conversationId),
    orderBy: [sql`e.ordinal`, sql`m.turn`],
  });
}

export async function requireMessage(view: View, conversationId: string, id: string): Promise<MessageRow> {
  const [message] = await view.db.query<MessageRow>(
    sql`select ${messageColumns} from ${messagesOf(view, conversationId)} and m.id = ${id}`,
  );
  return found(message, 'Conversation');
}
