import { z } from 'zod';
import { ask } from '../../commands/assistant/ask.ts';
import {
  deleteConversation,
  renameConversation,
  startConversation,
} from '../../commands/assistant/conversations.ts';
import { quotaOf } from '../../commands/assistant/quota.ts';
import {
  listConversations,
  listMessages,
  requireConversation,
  requireMessage,
} from '../../projections/assistant/queries.ts';
import { filledText, id, label, timestamp } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, noContent, ok, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { EVENT_STREAM, eventStream } from './event-stream.ts';

const title = label(200);
const question = z.object({ content: filledText(4000) });

const Conversation = z
  .object({
    id,
    title: z.string().nullable(),
    messagesCount: z.int(),
    createdAt: timestamp,
    updatedAt: timestamp,
  })
  .meta({ id: 'AssistantConversation' });

const Message = z
  .object({
    id,
    conversationId: id,
    role: z.enum(['user', 'assistant']),
    content: z.string(),
    toolsUsed: z.array(z.string()),
    createdAt: timestamp,
  })
  .meta({ id: 'AssistantMessage' });

export const assistantRoutes: Route[] = [
  route('GET /api/ai-agent/status', {
    summary: "Whether the assistant is set up, and the caller's quota for today",
    access: 'User',
    reply: ok(
      z.object({ isConfigured: z.boolean(), limit: z.int(), remaining: z.int(), resetsAt: timestamp }),
    ),
    handle: async ({ command, platform: { settings } }) => ({
      isConfigured: Boolean(settings.AI_BASE_URL && settings.AI_MODEL),
      ...(await quotaOf(command)),
    }),
  }),

  route('POST /api/ai-agent/conversations', {
    summary: 'Begin a conversation with the assistant',
    access: 'User',
    body: z.object({ title: title.optional() }),
    reply: created(Conversation),
    handle: async ({ command, view, body }) =>
      requireConversation(view, await startConversation(command, body.title)),
  }),

  route('GET /api/ai-agent/conversations', {
    summary: "The caller's conversations",
    access: 'User',
    reply: list(Conversation, { sortBy: ['updatedAt'] }),
    handle: ({ view, paging }) => listConversations(view, paging),
  }),

  route('GET /api/ai-agent/conversations/{conversationId}', {
    summary: 'Read a conversation',
    access: 'User',
    reply: ok(Conversation),
    handle: ({ view, params }) => requireConversation(view, params.conversationId),
  }),

  route('PUT /api/ai-agent/conversations/{conversationId}', {
    summary: 'Rename a conversation',
    access: 'User',
    body: z.object({ title }),
    reply: ok(Conversation),
    async handle({ command, view, params, body }) {
      await renameConversation(command, params.conversationId, body.title);
      return requireConversation(view, params.conversationId);
    },
  }),

  route('DELETE /api/ai-agent/conversations/{conversationId}', {
    summary: 'Delete a conversation, for good',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => deleteConversation(command, params.conversationId),
  }),

  route('GET /api/ai-agent/conversations/{conversationId}/messages', {
    summary: "A conversation's questions and answers",
    access: 'User',
    reply: list(Message, { cursors: true }),
    async handle({ view, params, paging }) {
      await requireConversation(view, params.conversationId);
      return listMessages(view, params.conversationId, paging);
    },
  }),

  route('POST /api/ai-agent/conversations/{conversationId}/messages', {
    summary: 'Ask, and wait for the whole answer',
    access: 'User',
    body: question,
    reply: created(Message),
    handle: async ({ command, view, params: { conversationId }, body }) =>
      requireMessage(view, conversationId, await ask(command, conversationId, body.content)),
  }),

  route('POST /api/ai-agent/conversations/{conversationId}/messages/stream', {
    summary: 'Ask, and get the answer as it is written',
    description:
      'Server-sent events: `delta` (`text`) and `tool` (`name`); then `done` (the answer) or `error`.',
    access: 'User',
    body: question,
    reply: written(EVENT_STREAM),
    handle: ({ command, view, platform, params: { conversationId }, body }) =>
      eventStream(platform.logger, async (send, signal) => {
        const answerId = await ask(command, conversationId, body.content, {
          signal,
          onText: (text) => send('delta', { text }),
          onTool: (name) => send('tool', { name }),
        });
        send('done', await requireMessage(view, conversationId, answerId));
      }),
  }),
];
