import { z } from 'zod';
import { announceTyping, readConversation, typing } from '../../commands/chat/conversations.ts';
import { reactToMessage, sendMessage } from '../../commands/chat/messages.ts';
import { REACTIONS } from '../../domain/posts/reaction.ts';
import { findSeat, requireSeat } from '../../projections/chat/queries.ts';
import { Message, newMessage, presentMessage } from '../../wire/chat.ts';
import { choice, flag, guid, wholeNumber } from '../../wire/fields.ts';
import { type HubPart, hubPart, method } from '../hub.ts';
import { outgoing } from '../signalr/protocol.ts';
import { deliveries } from './deliveries.ts';
import { events } from './events.ts';

export const chat: HubPart = hubPart({
  events,
  on: deliveries,

  methods: {
    JoinConversation: method({
      summary:
        'Check that the caller is in a conversation, and hear its typing again. Messages come with or without it',
      args: () => z.object({ conversationId: guid }),
      async handle({ view, connection, args: { conversationId } }) {
        await requireSeat(view, conversationId);
        connection.leftGroups.delete(conversationId);
      },
    }),
    LeaveConversation: method({
      summary: "Stop hearing a conversation's typing on this connection",
      args: () => z.object({ conversationId: guid }),
      async handle({ view, connection, args: { conversationId } }) {
        if (await findSeat(view, conversationId)) connection.leftGroups.add(conversationId);
      },
    }),
    SendMessage: method({
      summary: 'Send a message, as POST /api/Chat/messages does, but without files',
      args: (settings) => z.object({ message: newMessage(settings) }),
      result: Message,
      handle: async (call) =>
        presentMessage(call, (await sendMessage(call.command, call.args.message)).message),
    }),
    Typing: method({
      summary: 'Tell the others in a conversation that the caller has begun or stopped typing',
      args: () => z.object({ conversationId: guid, isTyping: flag.default(true) }),
      handle: ({ command, args }) => announceTyping(command, args.conversationId, args.isTyping),
    }),
    MarkRead: method({
      summary: 'Mark a conversation read up to a sequence, or else to the end',
      args: () => z.object({ conversationId: guid, sequence: wholeNumber(0).optional() }),
      handle: ({ command, args }) => readConversation(command, args.conversationId, args.sequence),
    }),
    React: method({
      summary: 'React to a message; or, with a null type, take the reaction back',
      args: () => z.object({ messageId: guid, type: choice(REACTIONS).optional() }),
      handle: ({ command, args }) => reactToMessage(command, args.messageId, args.type ?? null),
    }),
  },

  start({ clients, services }) {
    services.bus.subscribe(typing, ({ toIds, ...news }) => {
      const frame = outgoing.event('UserTyping', news);
      for (const connection of toIds.flatMap((memberId) => clients.of(memberId)))
        if (!connection.leftGroups.has(news.conversationId)) connection.send(frame);
    });
  },
});
