import { sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { assistantConversations as conversations, assistantExchanges as exchanges } from './tables.ts';

const handlers: ProjectionHandlers = {
  AssistantConversationStarted: ({ data, time, ordinal }, rows) =>
    rows.put(conversations, {
      id: data.conversationId,
      member_id: data.memberId,
      title: data.title,
      created_at: time,
      updated_at: time,
      updated_ordinal: ordinal,
    }),
  AssistantConversationRenamed: ({ data }, rows) =>
    rows.patch(conversations, { id: data.conversationId }, { title: data.title ?? null }),
  AssistantAnswered({ data, time, ordinal }, rows) {
    const conversation = { id: data.conversationId };
    rows.put(exchanges, {
      conversation_id: data.conversationId,
      ordinal,
      member_id: data.memberId,
      question_id: data.questionId,
      answer_id: data.answerId,
      question: data.question ?? '',
      answer: data.answer ?? '',
      tools_used: data.toolsUsed,
      asked_at: data.askedAt,
      answered_at: time,
    });
    rows.increment(conversations, conversation, { exchange_count: 1 });
    rows.patch(conversations, conversation, { updated_at: time, updated_ordinal: ordinal });
  },
  AssistantConversationDeleted({ data: { conversationId } }, rows) {
    rows.remove(conversations, { id: conversationId });
    rows.run(sql`delete from assistant_exchanges where conversation_id = ${conversationId}`);
  },
};

export const assistantProjection: Projection = {
  name: 'assistant',
  version: 1,
  tables: [conversations, exchanges],
  on: [handlers],
};
