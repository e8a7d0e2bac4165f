import type { Recorded } from '../../domain/events.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';

interface Sender {
  isSeated: boolean;
  sentCount: number;
}

interface SequenceRow extends Sender {
  readonly conversationId: string;
  readonly memberId: string;
  readonly lastSequence: number;
}

/** What numbering a batch's messages depends on: read from the tables once, then kept up event by event. */
export class Sequences {
  readonly #lastSequences = new Map<string, number>();
  readonly #senders = new Map<string, Sender>();

  static async read(events: readonly Recorded[], tx: Queryable): Promise<Sequences> {
    const asked = events.flatMap(({ type, data }) => {
      if (type === 'MessageSent') return { conversationId: data.conversationId, memberId: data.senderId };
      return type === 'GroupMembersAdded' ? { conversationId: data.conversationId, memberId: data.byId } : [];
    });
    const sequences = new Sequences();
    if (asked.length === 0) return sequences;

    const rows = await tx.query<SequenceRow>(sql`
      select asked.*, c.last_sequence as "lastSequence",
        coalesce(not seat.has_left, false) as "isSeated", coalesce(seat.sent_count, 0) as "sentCount"
      from json_to_recordset(${JSON.stringify(asked)}) as asked("conversationId" uuid, "memberId" uuid)
      join conversations c on c.id = asked."conversationId"
      left join conversation_seats seat on seat.conversation_id = c.id and seat.member_id = asked."memberId"`);
    for (const { conversationId, memberId, lastSequence, isSeated, sentCount } of rows) {
      sequences.#lastSequences.set(conversationId, lastSequence);
      Object.assign(sequences.#sender(conversationId, memberId), { isSeated, sentCount });
    }
    return sequences;
  }

  /** Zero for a conversation with no messages. */
  lastSequence(conversationId: string): number {
    return this.#lastSequences.get(conversationId) ?? 0;
  }

  setSeated(conversationId: string, memberId: string, isSeated: boolean): void {
    this.#sender(conversationId, memberId).isSeated = isSeated;
  }

  /** The numbers of a new message; none if its sender is not in the conversation at this point of the log. */
  number(conversationId: string, senderId: string): { sequence: number; sentCount: number } | undefined {
    const sender = this.#sender(conversationId, senderId);
    if (!sender.isSeated) return undefined;
    const sequence = this.lastSequence(conversationId) + 1;
    this.#lastSequences.set(conversationId, sequence);
    sender.sentCount += 1;
    return { sequence, sentCount: sender.sentCount };
  }

  #sender(conversationId: string, memberId: string): Sender {
    const key = `${conversationId} ${memberId}`;
    const sender = this.#senders.get(key) ?? { isSeated: false, sentCount: 0 };
    this.#senders.set(key, sender);
    return sender;
  }
}
