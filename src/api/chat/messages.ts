import { z } from 'zod';
import {
  editMessage,
  reactToMessage,
  replyToStory,
  type Sent,
  sendMessage,
  unsendMessage,
} from '../../commands/chat/messages.ts';
import { REACTIONS } from '../../domain/posts/reaction.ts';
import { listMessageChanges, listMessages, requireMessage } from '../../projections/chat/message-queries.ts';
import { requireSeat } from '../../projections/chat/queries.ts';
import { currentMark } from '../../projections/paging.ts';
import { clientMessageId, Message, newMessage, presentMessage } from '../../wire/chat.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { callerId, choice, filledText, text } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { createdOrRepeated, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

type Shown = z.output<typeof Message>;

async function showMessage(context: ViewContext, messageId: string): Promise<Shown> {
  return presentMessage(context, await requireMessage(context.view, messageId));
}

function presentSent(context: ViewContext, { message, isNew }: Sent): { isNew: boolean; data: Shown } {
  return { isNew, data: presentMessage(context, message) };
}

export const messageRoutes: Route[] = [
  route('POST /api/Chat/messages', {
    summary: 'Send a message, to a member or to a conversation',
    description: 'A repeated `clientMessageId` answers 200, with the first message.',
    access: 'User',
    files: { field: 'files', most: (settings) => settings.MAX_FILES, takesAnyKind: true },
    body: newMessage,
    reply: createdOrRepeated(Message),
    handle: async (call) =>
      presentSent(call, await sendMessage(call.command, call.body, { files: call.files })),
  }),

  route('POST /api/story/{storyId}/replies', {
    summary: 'Reply to a story, in a direct message to its owner',
    access: 'User',
    query: { userId: callerId.optional() },
    body: (settings) => z.object({ content: filledText(settings.MAX_MESSAGE_LENGTH), clientMessageId }),
    reply: createdOrRepeated(Message),
    handle: async (call) =>
      presentSent(call, await replyToStory(call.command, call.params.storyId, call.body)),
  }),

  route('GET /api/Chat/conversations/{conversationId}/messages', {
    summary: "A conversation's messages, newest first",
    access: 'User',
    reply: list(Message, { size: 50, cursors: true, changes: true }),
    async handle(call) {
      const {
        view,
        params: { conversationId },
        paging,
      } = call;
      await requireSeat(view, conversationId);
      const messages =
        paging.changedSince === undefined
          ? listMessages(view, conversationId, paging)
          : listMessageChanges(view, paging.changedSince, paging.limit, conversationId);
      return presentEach(call, presentMessage, messages);
    },
  }),

  route('GET /api/Chat/changes', {
    summary: "Every message that has come, changed or gone, in all of the caller's conversations",
    description: 'Without `changedSince` it gives no messages, only the value to start from.',
    access: 'User',
    reply: list(Message, { size: 100, changes: true }),
    async handle(call) {
      const { changedSince, limit } = call.paging;
      if (changedSince === undefined) return { items: [], total: 0, mark: await currentMark(call.view.db) };
      return presentEach(call, presentMessage, listMessageChanges(call.view, changedSince, limit));
    },
  }),

  route('GET /api/Chat/messages/{messageId}', {
    summary: 'Read a message',
    access: 'User',
    reply: ok(Message),
    handle: (call) => showMessage(call, call.params.messageId),
  }),

  route('PUT /api/Chat/messages/{messageId}', {
    summary: 'Edit a message',
    access: 'User',
    body: (settings) => z.object({ content: text(settings.MAX_MESSAGE_LENGTH) }),
    reply: ok(Message),
    async handle(call) {
      await editMessage(call.command, call.params.messageId, call.body.content);
      return showMessage(call, call.params.messageId);
    },
  }),

  route('DELETE /api/Chat/messages/{messageId}', {
    summary: 'Unsend a message, for everyone',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => unsendMessage(command, params.messageId),
  }),

  route('POST /api/Chat/messages/{messageId}/reactions', {
    summary: 'React to a message, in place of any earlier reaction',
    access: 'User',
    body: z.object({ type: choice(REACTIONS) }),
    reply: ok(Message),
    async handle(call) {
      await reactToMessage(call.command, call.params.messageId, call.body.type);
      return showMessage(call, call.params.messageId);
    },
  }),

  route('DELETE /api/Chat/messages/{messageId}/reactions', {
    summary: 'Take back a reaction to a message',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => reactToMessage(command, params.messageId, null),
  }),
];
