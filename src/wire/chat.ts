import { z } from 'zod';
import { ROLES } from '../domain/chat/group.ts';
import type { MessageInput } from '../domain/chat/message.ts';
import { MESSAGE_TYPES } from '../domain/chat/message.ts';
import { REACTIONS } from '../domain/posts/reaction.ts';
import type { Settings } from '../platform/settings.ts';
import { beginningOf } from '../platform/text/beginning.ts';
import {
  type ConversationRow,
  type Detail,
  requireConversation,
} from '../projections/chat/conversation-queries.ts';
import type { MessageRow } from '../projections/chat/message-queries.ts';
import { presentUser, UserSummary } from './accounts.ts';
import type { ViewContext } from './context.ts';
import { choice, guid, id, label, text, timestamp } from './fields.ts';
import { Media, mediaIds, presentAllMedia } from './media.ts';

export const clientMessageId: z.ZodType<string | undefined> = label(128)
  .optional()
  .meta({ description: "The sender's own name for the message. Sending it again makes no second message." });

export const newMessage = (settings: Settings): z.ZodType<MessageInput> =>
  z.object({
    recipientId: guid.optional(),
    conversationId: guid.optional(),
    content: text(settings.MAX_MESSAGE_LENGTH).default(''),
    type: choice(MESSAGE_TYPES).optional(),
    clientMessageId,
    replyToId: guid.optional(),
    mediaIds: mediaIds(settings),
  });

export const Message = z
  .object({
    id,
    conversationId: id,
    senderId: id,
    sender: UserSummary,
    sequence: z.int().meta({ description: 'Its number in the conversation, from 1. The same for everyone.' }),
    version: z.int().meta({ description: 'Rises with every change. Of two copies, keep the higher.' }),
    type: z.enum(MESSAGE_TYPES),
    content: z.string(),
    media: z.array(Media),
    reactions: z.array(z.object({ userId: id, type: z.enum(REACTIONS) })),
    replyToId: id.nullable(),
    replyTo: z
      .object({
        id,
        sender: UserSummary,
        type: z.enum(MESSAGE_TYPES),
        content: z.string(),
        isDeleted: z.boolean(),
      })
      .nullable()
      .meta({ description: 'The start of what it quotes, if the caller may see that.' }),
    storyId: id.nullable().meta({ description: 'The story that it replies to.' }),
    clientMessageId: z.string().nullable().meta({ description: 'For its sender only.' }),
    isDeleted: z.boolean().meta({ description: 'Unsent or taken down. It then has no content.' }),
    createdAt: timestamp,
    editedAt: timestamp.nullable(),
  })
  .meta({ id: 'Message' });

const QUOTED_CHARACTERS = 200;

export function presentMessage(context: ViewContext, message: MessageRow): z.output<typeof Message> {
  const { sender, replyTo } = message;
  return {
    ...message,
    senderId: sender.id,
    sender: presentUser(context, sender),
    media: presentAllMedia(context, message.media),
    replyTo: replyTo && {
      ...replyTo,
      content: beginningOf(replyTo.content, QUOTED_CHARACTERS),
      sender: presentUser(context, replyTo.sender),
    },
    reactions: message.reactions ?? [],
    clientMessageId: sender.id === context.view.viewerId ? message.clientMessageId : null,
  };
}

const Participant = UserSummary.extend({
  role: z.enum(ROLES),
  readSequence: z
    .int()
    .meta({ description: 'They have read up to this message; 0 if they send no receipts.' }),
}).meta({ id: 'ConversationMember' });

export const Conversation = z
  .object({
    id,
    type: z.enum(['direct', 'group']),
    name: z.string().nullable().meta({ description: "A group's name, or the other member's." }),
    members: z.array(Participant),
    lastMessage: Message.nullable(),
    unreadCount: z.int(),
    isMuted: z.boolean(),
    isRequest: z.boolean().meta({
      description: "Begun by someone who is not the caller's friend, and neither accepted nor replied to.",
    }),
    isArchived: z.boolean(),
    createdAt: timestamp,
  })
  .meta({ id: 'Conversation' });

export function presentConversation(
  context: ViewContext,
  conversation: ConversationRow,
): z.output<typeof Conversation> {
  const { type, name, members, lastMessage } = conversation;
  const other = members.find(({ card }) => card.id !== context.view.viewerId);
  return {
    ...conversation,
    name: type === 'group' ? name : (other?.card.fullName ?? null),
    members: members.map(({ card, ...place }) => ({ ...presentUser(context, card), ...place })),
    lastMessage: lastMessage ? presentMessage(context, lastMessage) : null,
  };
}

export async function showConversation(
  context: ViewContext,
  conversationId: string,
  detail?: Detail,
): Promise<z.output<typeof Conversation>> {
  return presentConversation(context, await requireConversation(context.view, conversationId, detail));
}
