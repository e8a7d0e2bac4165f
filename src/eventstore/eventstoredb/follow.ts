import { once } from 'node:events';
import { addAbortSignal } from 'node:stream';
import { setImmediate as endOfTurn } from 'node:timers/promises';
import { excludeSystemEvents, type ResolvedEvent } from '@eventstore/db-client';
import { pause } from '../../platform/background.ts';
import { Unavailable } from '../../platform/errors.ts';
import type { Logger } from '../../platform/logger.ts';
import { BATCH_SIZE, type Position, type StoredRecord } from '../store.ts';
import type { Connection } from './connection.ts';
import { positionOf, toRecords, unpack } from './records.ts';
import type { Server } from './server.ts';

const FIRST_RETRY_MS = 25;
const LONGEST_RETRY_MS = 1000;

/**
 * Resumes after the last event that it handed on, never from one of the server's checkpoints: those
 * overtake the events in the client's buffer, and some servers send one for an event yet to be written.
 */
export async function* follow(
  server: Server,
  after: Position,
  signal: AbortSignal,
  logger: Logger,
): AsyncIterable<StoredRecord[]> {
  const isOver = (): boolean => signal.aborted || server.stopped.aborted;
  let position = after;
  let delay = FIRST_RETRY_MS;
  while (!isOver()) {
    const connection = server.connection();
    try {
      for await (const events of subscribe(connection, position, signal)) {
        delay = FIRST_RETRY_MS;
        position = positionOf(events.at(-1) as ResolvedEvent);
        const records = toRecords(events);
        if (records.length > 0 && !isOver()) yield records;
      }
    } catch (error) {
      if (isOver()) return;
      const failure = connection.closed.reason ?? connection.failedWith(error);
      if (!(failure instanceof Unavailable)) throw failure;
      logger.warn({ err: failure }, 'the subscription to EventStoreDB was lost and will be renewed');
    }
    await pause(delay, signal);
    delay = Math.min(delay * 2, LONGEST_RETRY_MS);
  }
}

/** One subscription, in batches. Once its buffer is full, HTTP/2 flow control holds the server back. */
async function* subscribe(
  connection: Connection,
  after: Position,
  signal: AbortSignal,
): AsyncIterable<ResolvedEvent[]> {
  const subscription = connection.client.subscribeToAll(
    { fromPosition: unpack(after), filter: excludeSystemEvents(), requiresLeader: true },
    { highWaterMark: BATCH_SIZE },
  );
  // The client neither ends the stream when it emits an error, nor tells the server when the stream ends.
  subscription.on('error', (error) => subscription.destroy(error));
  subscription.once('close', () => subscription.unsubscribe().catch(() => undefined));
  addAbortSignal(signal, subscription);
  addAbortSignal(connection.closed, subscription);
  try {
    await connection.run(() => once(subscription, 'confirmation'));
    for await (const first of subscription) {
      // Lets in the events that came over the wire together with this one.
      await endOfTurn();
      const events = [first];
      while (events.length < BATCH_SIZE) {
        const next = subscription.read();
        if (!next) break;
        events.push(next);
      }
      yield events;
    }
  } finally {
    subscription.destroy();
  }
}
