import { z } from 'zod';
import { REACTIONS } from '../../domain/posts/reaction.ts';
import { Message } from '../../wire/chat.ts';
import { id } from '../../wire/fields.ts';

export const events = {
  ReceiveMessage: Message,
  MessageEdited: Message,
  /** One of its files has become ready, failed or gone; or a moderator has restored it. */
  MessageUpdated: Message,
  MessageDeleted: Message.extend({ messageId: id }),
  MessageReaction: z.object({
    messageId: id,
    conversationId: id,
    userId: id,
    type: z.enum(REACTIONS).nullable().describe('Null when the reaction is taken back.'),
    message: Message,
  }),
  MessageRead: z.object({ conversationId: id, userId: id, sequence: z.int() }),
  UserTyping: z.object({ conversationId: id, userId: id, isTyping: z.boolean() }),
  ConversationUpdated: z
    .object({ conversationId: id })
    .describe(
      'Its name, members, roles or place in your list have changed. Fetch it again; a 404 means that you are out of it.',
    ),
};
