import { z } from 'zod';
import { type Writing, writing } from '../moderation/targets.ts';
import { forbidden, found, invalid } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, itemKey } from '../schema.ts';

export const MESSAGE_TYPES = ['text', 'image', 'video', 'audio', 'document'] as const;
export type MessageType = (typeof MESSAGE_TYPES)[number];

/** A stream for each message, so that senders never contend and history costs them nothing. */
export const stream = (messageId: string): Aggregate<State, Event> => ({
  name: `message-${messageId}`,
  initial: null,
  evolve,
});

const ids = { messageId: id, conversationId: id, senderId: id };
const sent = {
  ...ids,
  recipientId: id.optional(),
  type: z.enum(MESSAGE_TYPES),
  mediaIds: z.array(id),
  replyToId: id.optional(),
  storyId: id.optional(),
};
const key = ({ messageId, senderId }: Ids) => itemKey(messageId, senderId);

export type Ids = z.output<z.ZodObject<typeof ids>>;
export type NewMessage = z.output<z.ZodObject<typeof sent>> & { content: string; clientMessageId?: string };

const forOthers = ({ messageId, senderId, content }: Ids & { content?: string }): Writing =>
  writing('Message', messageId, senderId, { content });

export const events = {
  MessageSent: event({
    summary:
      'A member wrote to `recipientId`, or else to a group. It is void if the log shows them to have left that group.',
    facts: sent,
    personal: { fields: { content: z.string(), clientMessageId: z.string() }, key },
    forOthers,
  }),
  MessageEdited: event({
    summary: 'The sender changed a message.',
    facts: ids,
    personal: { fields: { content: z.string() }, key },
    forOthers,
  }),
  MessageDeleted: event({
    summary: 'A message was unsent, or deleted by a moderator.',
    facts: ids,
    erases: ({ messageId }) => [messageId],
  }),
};
export type Event = EventOf<typeof events>;

interface Standing {
  readonly ids: Ids;
  readonly content: string | undefined;
  readonly hasFiles: boolean;
}
export type State = Standing | 'deleted' | null;

const standing = (state: State): Standing | null => (state === 'deleted' ? null : state);

function evolve(state: State, { type, data }: Event): State {
  if (type === 'MessageDeleted') return 'deleted';
  const { messageId, conversationId, senderId, content } = data;
  const hasFiles = type === 'MessageSent' ? data.mediaIds.length > 0 : Boolean(standing(state)?.hasFiles);
  return { ids: { messageId, conversationId, senderId }, content, hasFiles };
}

function requireNotEmpty(content: string, hasFiles: boolean): void {
  if (!hasFiles && content.trim() === '') throw invalid('content', 'A message needs text or a file.');
}

/** A resend changes nothing, even of a message that has since been unsent. */
export function send(state: State, draft: NewMessage): Event[] {
  requireNotEmpty(draft.content, draft.mediaIds.length > 0);
  return state ? [] : [{ type: 'MessageSent', data: draft }];
}

export function edit(state: State, memberId: string, content: string): Event[] {
  const message = found(standing(state), 'Message');
  if (message.ids.senderId !== memberId) throw forbidden('Only its sender can edit a message.');
  requireNotEmpty(content, message.hasFiles);
  return message.content === content ? [] : [{ type: 'MessageEdited', data: { ...message.ids, content } }];
}

export function unsend(state: State, memberId: string): Event[] {
  const { ids } = found(standing(state), 'Message');
  if (ids.senderId !== memberId) throw forbidden('Only its sender can unsend a message.');
  return discard(state);
}

export function discard(state: State): Event[] {
  const message = standing(state);
  return message ? [{ type: 'MessageDeleted', data: message.ids }] : [];
}

export interface MessageInput {
  readonly recipientId?: string;
  readonly conversationId?: string;
  readonly content: string;
  readonly type?: MessageType;
  readonly clientMessageId?: string;
  readonly replyToId?: string;
  readonly mediaIds?: readonly string[];
}
