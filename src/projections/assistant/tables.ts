import { bigint, counter, nullable, table, text, texts, timestamp, uuid } from '../engine/table.ts';

export const assistantConversations = table({
  name: 'assistant_conversations',
  description: "Members' conversations with the assistant.",
  columns: {
    id: uuid,
    member_id: uuid,
    title: nullable(text),
    exchange_count: counter,
    created_at: timestamp,
    updated_at: timestamp,
    updated_ordinal: bigint,
  },
  notes: {
    updated_ordinal: 'The ordinal of its latest change.',
  },
  key: ['id'],
  indexes: ['(member_id, updated_ordinal)'],
  owner: {
    column: 'member_id',
    purge: 'delete',
    exported: { as: 'assistant-conversations', select: 'id, title, created_at' },
  },
});

export const assistantExchanges = table({
  name: 'assistant_exchanges',
  description: 'Each question to the assistant, with its answer.',
  columns: {
    conversation_id: uuid,
    ordinal: bigint,
    member_id: uuid,
    question_id: uuid,
    answer_id: uuid,
    question: text,
    answer: text,
    tools_used: texts,
    asked_at: timestamp,
    answered_at: timestamp,
  },
  key: ['conversation_id', 'ordinal'],
  indexes: ['(member_id)'],
  owner: {
    column: 'member_id',
    purge: 'delete',
    exported: {
      as: 'assistant-messages',
      select: 'conversation_id, question, answer, tools_used, asked_at, answered_at',
    },
  },
});
