import { z } from 'zod';
import { conflict, notFound } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, type KeyName, memberKey } from '../schema.ts';

export const REPLY_STATUSES = ['Queued', 'Sent', 'Refused'] as const;
export type ReplyStatus = (typeof REPLY_STATUSES)[number];

export const MOST_REPLIES = 20;

export const stream = (messageId: string): Aggregate<State, Event> => ({
  name: `contact-${messageId}`,
  initial: null,
  evolve,
});

/** The sender has no account, so the message has a key of its own. Its replies share it. */
const key = ({ messageId }: { messageId: string }): KeyName => memberKey(messageId);

const message = { name: z.string(), email: z.string(), subject: z.string().optional(), message: z.string() };
export type Message = z.output<z.ZodObject<typeof message>>;

export interface ReplyIds {
  readonly messageId: string;
  readonly replyId: string;
}

export const events = {
  ContactMessageReceived: event({
    summary: 'Someone wrote through the contact form.',
    facts: { messageId: id },
    personal: { fields: message, key },
  }),
  ContactReplyWritten: event({
    summary: 'An admin answered a contact message.',
    facts: { messageId: id, replyId: id, adminId: id },
    personal: { fields: { message: z.string() }, key },
  }),
  ContactReplyMailed: event({
    summary: 'The mail server took a reply to a contact message, or refused it for good.',
    facts: { messageId: id, replyId: id, wasAccepted: z.boolean() },
  }),
  ContactMessageDeleted: event({
    summary: 'A contact message was deleted, with its replies.',
    facts: { messageId: id },
    erases: ({ messageId }) => [messageId],
  }),
};
export type Event = EventOf<typeof events>;

interface Thread {
  readonly replyCount: number;
  readonly isDeleted: boolean;
}
export type State = Thread | null;

function evolve(state: State, { type }: Event): State {
  return {
    replyCount: (state?.replyCount ?? 0) + (type === 'ContactReplyWritten' ? 1 : 0),
    isDeleted: type === 'ContactMessageDeleted',
  };
}

function existing(state: State): Thread {
  if (!state || state.isDeleted) throw notFound('Message');
  return state;
}

export function receive(state: State, messageId: string, message: Message): Event[] {
  return state ? [] : [{ type: 'ContactMessageReceived', data: { messageId, ...message } }];
}

export function reply(state: State, ids: ReplyIds, adminId: string, message: string): Event[] {
  if (existing(state).replyCount >= MOST_REPLIES) throw conflict(`The limit is ${MOST_REPLIES} replies.`);
  return [{ type: 'ContactReplyWritten', data: { ...ids, adminId, message } }];
}

export function recordMailing(state: State, ids: ReplyIds, wasAccepted: boolean): Event[] {
  existing(state);
  return [{ type: 'ContactReplyMailed', data: { ...ids, wasAccepted } }];
}

export function remove(state: State, messageId: string): Event[] {
  existing(state);
  return [{ type: 'ContactMessageDeleted', data: { messageId } }];
}
