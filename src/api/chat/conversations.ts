import { z } from 'zod';
import { muteConversation, readConversation } from '../../commands/chat/conversations.ts';
import { acceptConversation, clearConversation, setArchived } from '../../commands/chat/inbox.ts';
import { directConversationId } from '../../commands/chat/messages.ts';
import { setApart } from '../../operations/admission.ts';
import { countUnreadMessages, listConversations } from '../../projections/chat/conversation-queries.ts';
import { Conversation, presentConversation, showConversation } from '../../wire/chat.ts';
import { presentEach } from '../../wire/context.ts';
import { flag, wholeNumber } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

export const conversationRoutes: Route[] = [
  route('GET /api/Chat/conversations', {
    summary: "The caller's conversations, the most recently active first",
    access: 'User',
    query: { isArchived: flag.default(false), isRequest: flag.optional() },
    reply: list(Conversation, { cursors: true }),
    handle: (call) =>
      presentEach(call, presentConversation, listConversations(call.view, call.query, call.paging)),
  }),

  route('GET /api/Chat/conversations/{conversationId}', {
    summary: 'Read a conversation',
    access: 'User',
    reply: ok(Conversation),
    handle: (call) => showConversation(call, call.params.conversationId),
  }),

  route('GET /api/Chat/conversations/with/{userId}', {
    summary: "The caller's direct conversation with a member",
    description: '404 until either has written to the other.',
    access: 'User',
    reply: ok(Conversation),
    handle: (call) => showConversation(call, directConversationId(call.caller.id, call.params.userId)),
  }),

  route('GET /api/Chat/unread-count', {
    summary: 'How many messages the caller has not read, and in how many conversations',
    access: 'User',
    reply: ok(z.object({ unreadCount: z.int(), unreadConversations: z.int() })),
    handle: ({ view }) => countUnreadMessages(view),
  }),

  route('POST /api/Chat/conversations/{conversationId}/read', {
    summary: 'Mark a conversation read, and its notifications too',
    description:
      'Up to `sequence`, or else to the end. In a group of more than 32, `members` holds only the caller.',
    access: 'User',
    body: z.object({ sequence: wholeNumber(0).optional() }),
    reply: ok(Conversation),
    async handle(call) {
      await readConversation(call.command, call.params.conversationId, call.body.sequence);
      return showConversation(call, call.params.conversationId, { isBrief: true });
    },
  }),

  route('POST /api/Chat/conversations/{conversationId}/mute', {
    summary: 'Mute a conversation: its messages still arrive, but make no notifications',
    access: 'User',
    rateLimit: setApart('mute'),
    body: z.object({ isMuted: flag.default(true) }),
    reply: ok(Conversation),
    async handle(call) {
      await muteConversation(call.command, call.params.conversationId, call.body.isMuted);
      return showConversation(call, call.params.conversationId);
    },
  }),

  route('DELETE /api/Chat/conversations/{conversationId}/mute', {
    summary: 'Unmute a conversation',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => muteConversation(command, params.conversationId, false),
  }),

  route('POST /api/Chat/conversations/{conversationId}/accept', {
    summary: 'Accept a message request, or an invitation back into a group that the caller left',
    access: 'User',
    reply: ok(Conversation),
    async handle(call) {
      await acceptConversation(call.command, call.params.conversationId);
      return showConversation(call, call.params.conversationId);
    },
  }),

  route('POST /api/Chat/conversations/{conversationId}/archive', {
    summary: 'Archive a conversation for the caller, until its next message',
    access: 'User',
    reply: ok(Conversation),
    async handle(call) {
      await setArchived(call.command, call.params.conversationId, true);
      return showConversation(call, call.params.conversationId);
    },
  }),

  route('DELETE /api/Chat/conversations/{conversationId}/archive', {
    summary: "Take a conversation out of the caller's archive",
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => setArchived(command, params.conversationId, false),
  }),

  route('DELETE /api/Chat/conversations/{conversationId}', {
    summary: 'Delete a conversation, for the caller alone',
    description:
      'Its messages so far are gone for the caller. A new one brings it back. It does not leave a group.',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => clearConversation(command, params.conversationId),
  }),
];
