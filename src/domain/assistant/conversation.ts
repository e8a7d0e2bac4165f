import { z } from 'zod';
import { conflict, notFound } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, instant, itemKey, notPersonal } from '../schema.ts';

const MOST_EXCHANGES = 100;
/** How much of a conversation the model is reminded of, in characters. */
const MEMORY = 24_000;

export const stream = (conversationId: string): Aggregate<State, Event> => ({
  name: `assistant-${conversationId}`,
  initial: null,
  evolve,
});

const ids = { conversationId: id, memberId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;
const key = ({ conversationId, memberId }: Ids) => itemKey(conversationId, memberId);
const title = { fields: { title: z.string() }, key };

const facts = { questionId: id, answerId: id, askedAt: instant, toolsUsed: z.array(notPersonal) };
const words = { question: z.string(), answer: z.string() };
export type Exchange = z.output<z.ZodObject<typeof facts & typeof words>>;

export const events = {
  AssistantConversationStarted: event({
    summary: 'A member began a conversation with the assistant.',
    facts: ids,
    personal: title,
  }),
  AssistantConversationRenamed: event({
    summary: 'A member gave a conversation with the assistant a new title.',
    facts: ids,
    personal: title,
  }),
  AssistantAnswered: event({
    summary: 'The assistant answered a question in full. What its tools read is not kept.',
    facts: { ...ids, ...facts },
    personal: { fields: words, key },
  }),
  AssistantConversationDeleted: event({
    summary: 'A member deleted a conversation with the assistant.',
    facts: ids,
    erases: ({ conversationId }) => [conversationId],
  }),
};
export type Event = EventOf<typeof events>;

export interface Conversation {
  readonly memberId: string;
  readonly title: string | undefined;
  readonly exchanges: readonly Exchange[];
}
export type State = Conversation | null;

function evolve(state: State, { type, data }: Event): State {
  switch (type) {
    case 'AssistantConversationStarted':
      return { memberId: data.memberId, title: data.title, exchanges: [] };
    case 'AssistantConversationRenamed':
      return state && { ...state, title: data.title };
    case 'AssistantAnswered':
      return state && { ...state, exchanges: [...state.exchanges, { question: '', answer: '', ...data }] };
    case 'AssistantConversationDeleted':
      return null;
  }
}

export function requireOwn(state: State, { memberId }: Ids): Conversation {
  if (state?.memberId !== memberId) throw notFound('Conversation');
  return state;
}

export function requireRoom({ exchanges }: Conversation): void {
  if (exchanges.length >= MOST_EXCHANGES)
    throw conflict(`A conversation holds ${MOST_EXCHANGES} questions at most. Start another.`);
}

/** The latest exchanges that fit the memory, oldest first; and always the very last. */
export function remembered({ exchanges }: Conversation): Exchange[] {
  let room = MEMORY;
  const firstForgotten = exchanges.findLastIndex(({ question, answer }) => {
    room -= question.length + answer.length;
    return room < 0;
  });
  return exchanges.slice(Math.min(firstForgotten + 1, exchanges.length - 1));
}

export function start(state: State, ids: Ids, title?: string): Event[] {
  return state ? [] : [{ type: 'AssistantConversationStarted', data: { ...ids, title } }];
}

export function rename(state: State, ids: Ids, title: string): Event[] {
  if (requireOwn(state, ids).title === title) return [];
  return [{ type: 'AssistantConversationRenamed', data: { ...ids, title } }];
}

export function answer(state: State, ids: Ids, exchange: Exchange): Event[] {
  requireOwn(state, ids);
  return [{ type: 'AssistantAnswered', data: { ...ids, ...exchange } }];
}

export function remove(state: State, ids: Ids): Event[] {
  requireOwn(state, ids);
  return [{ type: 'AssistantConversationDeleted', data: ids }];
}
