import { conflict, Refusal } from '../../domain/refusal.ts';
import { decode } from '../../eventstore/codec.ts';
import type { ReadableLog, StoredRecord } from '../../eventstore/store.ts';
import type { Services } from '../../services.ts';
import {
  type Answer,
  type KeyedRequest,
  noteAppend,
  type Reservation,
  reserve,
  storeAnswer,
} from '../../vault/answers.ts';
import type { Retryable } from './command.ts';

export interface Attempt extends Retryable {
  readonly commandId: string;
}

async function recordsOf(store: ReadableLog, { commandId, appends }: Reservation): Promise<StoredRecord[]> {
  const read = await Promise.all(Object.entries(appends).map(([name, from]) => store.readStream(name, from)));
  return read.flat().filter(({ metadata }) => metadata.commandId === commandId);
}

/**
 * Runs a request unless it has been answered before, in which case it gives that answer again.
 * An answer that is streamed cannot be kept: its request runs again, as the same command.
 */
export function answerOnce<Streamed extends (...args: never[]) => unknown = never>(
  { vault, store, core, clock, mutex }: Services,
  request: KeyedRequest,
  run: (attempt: Attempt) => Promise<Answer | Streamed>,
): Promise<Answer | Streamed> {
  // Duplicates that meet in one process take turns, so the second finds the first's answer. On two nodes they
  // run side by side as one command, whose events can be appended only once.
  return mutex.run(`request ${request.memberId} ${request.key}`, async () => {
    let since = core.position;
    const reservation = await reserve(vault, request, clock.now());
    const { commandId, isSameRequest, answer } = reservation;
    if (!isSameRequest) throw conflict('This Idempotency-Key has been used for a different request.');
    if (answer === 'erased')
      throw new Refusal('NOT_FOUND', 'This request was carried out, and its result since deleted.');
    if (answer) return answer;

    const earlier = await recordsOf(store, reservation);
    for (const { position } of earlier) {
      await core.shows(position);
      if (position <= since) since = position - 1n;
    }
    const first = await run({
      commandId,
      since,
      stored: reservation.isRetry ? await decode(earlier, vault.keys) : undefined,
      beforeAppend: (stream, revision) => noteAppend(vault, request, stream, revision),
    });
    if (typeof first !== 'function') await storeAnswer(vault, request, commandId, first);
    return first;
  });
}
