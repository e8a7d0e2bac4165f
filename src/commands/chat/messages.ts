import type { MessageInput } from '../../domain/chat/message.ts';
import * as Message from '../../domain/chat/message.ts';
import * as Reaction from '../../domain/chat/reaction.ts';
import { derivedId } from '../../domain/ids.ts';
import { conflict, invalid } from '../../domain/refusal.ts';
import type { UploadedFile } from '../../platform/media/uploads.ts';
import { requireMember } from '../../projections/accounts/queries.ts';
import { canSeeMessage, isOwnOrReceived } from '../../projections/chat/audience.ts';
import {
  findJustSent,
  findMessageReaction,
  findPlaceOfMessage,
  type MessageRow,
  requireMessage,
} from '../../projections/chat/message-queries.ts';
import { requireSeat } from '../../projections/chat/queries.ts';
import { messages } from '../../projections/chat/tables.ts';
import { requireStory } from '../../projections/stories/queries.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { type Content, content } from '../engine/content.ts';
import { changes, execute, stateOf } from '../engine/execute.ts';
import { attachMedia, kindsOfUploads } from '../media.ts';
import { requireReach } from '../privacy.ts';
import { countStoryReply } from '../stories.ts';

export interface Sent {
  readonly message: MessageRow;
  /** False for a resend. */
  readonly isNew: boolean;
}

/** The pair decides the id, so two first messages that cross are in one conversation. */
export function directConversationId(memberId: string, otherId: string): string {
  return derivedId('direct conversation', ...[memberId, otherId].sort());
}

async function destinationOf(
  { view, actorId }: Command,
  { recipientId, conversationId }: MessageInput,
): Promise<Pick<Message.NewMessage, 'conversationId' | 'recipientId'>> {
  if (conversationId) {
    const { partnerId } = await requireSeat(view, conversationId);
    if (recipientId && recipientId !== partnerId)
      throw invalid('recipientId', 'This is not the other side of the conversation in conversationId.');
    return { conversationId, recipientId: partnerId ?? undefined };
  }
  if (!recipientId) throw invalid('recipientId', 'Give either this or conversationId.');
  if (recipientId === actorId) throw invalid('recipientId', 'You cannot send a message to yourself.');
  await requireMember(view, recipientId);
  return { conversationId: directConversationId(actorId, recipientId), recipientId };
}

interface Attachments {
  readonly files?: readonly UploadedFile[];
  readonly storyId?: string;
}

/** A file's own bytes say what kind it is. */
export async function sendMessage(
  command: Command,
  input: MessageInput,
  { files = [], storyId }: Attachments = {},
): Promise<Sent> {
  const { view, actorId: senderId } = command;
  const { content, clientMessageId, replyToId, mediaIds: uploadIds = [] } = input;
  const { conversationId, recipientId } = await destinationOf(command, input);
  const messageId = clientMessageId
    ? derivedId('message', senderId, conversationId, clientMessageId)
    : idFor(command, 'message');
  const stream = Message.stream(messageId);

  async function write(): Promise<boolean> {
    if (recipientId) await requireReach(command, 'whoCanMessage', [recipientId]);
    if (replyToId && (await requireMessage(view, replyToId)).conversationId !== conversationId)
      throw invalid('replyToId', 'That message is in another conversation.');
    const holder = { use: 'Message', itemId: messageId, itemStream: stream.name } as const;
    const type = (await kindsOfUploads(command, uploadIds, holder))[0] ?? files[0]?.kind ?? 'text';
    if (type === 'text' && input.type && input.type !== 'text')
      throw invalid('files', `A message of type ${input.type} needs a file.`);
    const mediaIds = await attachMedia(command, { mediaIds: uploadIds, files }, holder);
    const ids = { messageId, conversationId, senderId, recipientId, replyToId, storyId };
    const draft: Message.NewMessage = { ...ids, type, content, mediaIds, clientMessageId };
    return changes(command, stream, (state) => Message.send(state, draft));
  }

  // A resend must not store its files again, nor fail because what it replies to has since gone.
  const isResend = (files.length > 0 || replyToId) && (await stateOf(command.services, stream));
  const isNew = isResend ? await changes(command, stream, () => []) : await write();

  const message = await findJustSent(view, messageId);
  if (message) return { message, isNew };
  await requireSeat(view, conversationId);
  throw conflict('This message came while you were out of the group. Send it with a new clientMessageId.');
}

export async function replyToStory(
  command: Command,
  storyId: string,
  input: Pick<MessageInput, 'content' | 'clientMessageId'>,
): Promise<Sent> {
  const { author_id: recipientId } = await requireStory(command.view, storyId);
  if (recipientId === command.actorId) throw invalid('storyId', 'You cannot reply to your own story.');
  const sent = await sendMessage(command, { ...input, recipientId }, { storyId });
  if (sent.isNew) await countStoryReply(command, storyId);
  return sent;
}

/** An edit or a reaction reaches the other side of a direct conversation just as a new message does. */
async function requireAnswerable(command: Command, messageId: string): Promise<MessageRow> {
  const message = await requireMessage(command.view, messageId);
  const { partnerId } = await requireSeat(command.view, message.conversationId);
  if (partnerId) await requireReach(command, 'whoCanMessage', [partnerId]);
  return message;
}

export async function editMessage(command: Command, messageId: string, content: string): Promise<void> {
  await requireAnswerable(command, messageId);
  await execute(command, Message.stream(messageId), (message) =>
    Message.edit(message, command.actorId, content),
  );
}

export async function unsendMessage(command: Command, messageId: string): Promise<void> {
  const place = await findPlaceOfMessage(command.view.db, { id: messageId });
  if (place?.senderId !== command.actorId) await requireMessage(command.view, messageId);
  await execute(command, Message.stream(messageId), (message) => Message.unsend(message, command.actorId));
}

export async function discardMessage(command: AnyCommand, messageId: string): Promise<void> {
  await execute(command, Message.stream(messageId), Message.discard);
}

/** A null reaction takes the earlier one back. */
export async function reactToMessage(
  command: Command,
  messageId: string,
  reaction: Reaction.State,
): Promise<void> {
  const { view, actorId: memberId } = command;
  const { conversationId } = reaction
    ? await requireAnswerable(command, messageId)
    : ((await findMessageReaction(view.db, { messageId, memberId })) ??
      (await requireMessage(view, messageId)));
  const ids = { messageId, conversationId, memberId };
  await execute(command, Reaction.stream(ids), (current) => Reaction.react(current, ids, reaction));
}

export const messageContent: Content = content({
  type: 'Message',
  table: messages,
  audience: canSeeMessage,
  belongsTo: isOwnOrReceived,
  text: ['content'],
  media: 'item.media_ids',
  isGone: 'deleted',
  context: `select 'Message', before.id from messages before where before.conversation_id = item.conversation_id
    and before.sequence between item.sequence - 5 and item.sequence - 1 order by before.sequence`,
  discard: discardMessage,
});
