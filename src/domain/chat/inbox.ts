import { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

/** What one member has done with one conversation, for themselves alone. */
export const stream = ({ conversationId, memberId }: Ids): Aggregate<State, Event> => ({
  name: `conversationInbox-${conversationId}_${memberId}`,
  initial: { isAccepted: false, archivedAt: null, clearedAt: null },
  evolve,
});

const ids = { conversationId: id, memberId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;

export const events = {
  MessageRequestAccepted: event({
    summary: 'A member accepted a conversation that someone who is not their friend began.',
    facts: ids,
  }),
  ConversationArchived: event({
    summary: 'A member put a conversation away, until a message after `sequence` comes.',
    facts: { ...ids, sequence: z.int() },
  }),
  ConversationUnarchived: event({
    summary: 'A member took a conversation out of their archive.',
    facts: ids,
  }),
  ConversationCleared: event({
    summary: 'A member deleted a conversation up to `sequence`, for themselves alone.',
    facts: { ...ids, sequence: z.int() },
  }),
};
export type Event = EventOf<typeof events>;

export interface State {
  readonly isAccepted: boolean;
  /** These two are sequences. */
  readonly archivedAt: number | null;
  readonly clearedAt: number | null;
}

function evolve(state: State, { type, data }: Event): State {
  switch (type) {
    case 'MessageRequestAccepted':
      return { ...state, isAccepted: true };
    case 'ConversationArchived':
      return { ...state, archivedAt: data.sequence };
    case 'ConversationUnarchived':
      return { ...state, archivedAt: null };
    case 'ConversationCleared':
      return { ...state, archivedAt: null, clearedAt: data.sequence };
  }
}

export function accept({ isAccepted }: State, ids: Ids): Event[] {
  return isAccepted ? [] : [{ type: 'MessageRequestAccepted', data: ids }];
}

export function archive({ archivedAt }: State, ids: Ids, sequence: number): Event[] {
  return archivedAt === sequence ? [] : [{ type: 'ConversationArchived', data: { ...ids, sequence } }];
}

export function unarchive({ archivedAt }: State, ids: Ids): Event[] {
  return archivedAt === null ? [] : [{ type: 'ConversationUnarchived', data: ids }];
}

export function clear({ clearedAt }: State, ids: Ids, sequence: number): Event[] {
  return clearedAt === sequence ? [] : [{ type: 'ConversationCleared', data: { ...ids, sequence } }];
}
