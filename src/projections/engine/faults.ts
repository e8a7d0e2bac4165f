import type { StoredRecord } from '../../eventstore/store.ts';
import { errorMessage, isOutage, OperatorError } from '../../platform/errors.ts';

/** The event that a group or a reactor cannot get past. */
export interface Halt {
  readonly eventId: string;
  readonly type: string;
  readonly stream: string;
  readonly position: string;
  readonly reason: string;
}

export type Entry = Pick<StoredRecord, 'id' | 'type' | 'stream' | 'position'>;

export function describeHalt({ eventId, type, stream, position, reason }: Halt): string {
  return `event ${eventId} (${type} in ${stream}, position ${position}): ${reason}`;
}

export class Unappliable extends OperatorError {
  readonly halt: Halt;

  constructor({ id, type, stream, position }: Entry, cause: unknown) {
    const halt = { eventId: id, type, stream, position: String(position), reason: errorMessage(cause) };
    super(`Could not apply ${describeHalt(halt)}`, { cause });
    this.halt = halt;
  }
}

/** Halves a batch that fails, so that all events before the faulty one get applied and that one is named. */
export async function commitUpToFault<Item extends Entry>(
  batch: Item[],
  commit: (batch: Item[]) => Promise<void>,
): Promise<void> {
  try {
    await commit(batch);
  } catch (error) {
    const [first] = batch;
    if (!first || isOutage(error)) throw error;
    if (batch.length === 1) throw new Unappliable(first, error);
    await commitUpToFault(batch.slice(0, batch.length / 2), commit);
    await commitUpToFault(batch.slice(batch.length / 2), commit);
  }
}
