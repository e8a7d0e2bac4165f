import { setImmediate as endOfTurn } from 'node:timers/promises';
import type { ServiceError } from '@grpc/grpc-js';
import { pause, unlessAborted } from '../../platform/concurrency/background.ts';
import { Unavailable } from '../../platform/errors.ts';
import type { Logger } from '../../platform/logger.ts';
import { BATCH_SIZE, Misconfigured, type Position, type StoredRecord } from '../store.ts';
import { type ReadResponse, subscriptionAfter } from './client.ts';
import type { Connection } from './connection.ts';
import { positionOf, type ServerEvent, toRecords } from './records.ts';
import type { Server } from './server.ts';

const GATHER_MS = 10;
const FIRST_RETRY_MS = 25;
const LONGEST_RETRY_MS = 400;

/** Renews its subscription whenever that ends, after the last event that it handed on. */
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
    try {
      const connection = await unlessAborted(server.leader(), signal);
      for await (const events of subscribe(connection, position, signal)) {
        delay = FIRST_RETRY_MS;
        position = positionOf(events.at(-1) as ServerEvent);
        const records = toRecords(events);
        server.saw(records.at(-1)?.position);
        if (records.length > 0 && !isOver()) yield records;
      }
    } catch (error) {
      if (isOver()) return;
      if (!(error instanceof Unavailable) || error instanceof Misconfigured) throw error;
      if (delay === FIRST_RETRY_MS) {
        logger.warn({ err: error }, 'the subscription to EventStoreDB was lost and will be renewed');
      }
    }
    await pause(delay, signal);
    delay = Math.min(delay * 2, LONGEST_RETRY_MS);
  }
}

/** One subscription, in batches. Once a batch waits unread, HTTP/2 flow control holds the server back. */
async function* subscribe(
  connection: Connection,
  after: Position,
  signal: AbortSignal,
): AsyncIterable<ServerEvent[]> {
  const call = connection.open(subscriptionAfter(after));
  const waiting: ServerEvent[] = [];
  let failure: unknown;
  let wake = (): void => undefined;
  const fail = (reason: unknown): void => {
    failure ??= reason;
    wake();
  };
  const cancel = (): void => call.cancel();
  signal.addEventListener('abort', cancel);
  call
    .on('data', (response: ReadResponse) => {
      const event = response.getEvent()?.getEvent();
      if (event && waiting.push(event) >= BATCH_SIZE) call.pause();
      wake();
    })
    // A call that this side cancelled says nothing about the connection.
    .on('error', (error: ServiceError) =>
      fail(failure || signal.aborted ? error : connection.failedWith(error)),
    )
    .on('end', () => fail(new Unavailable('EventStoreDB ended the subscription.')));
  try {
    while (!signal.aborted) {
      if (waiting.length > 0) {
        // Lets in the events that came over the wire together with these.
        await endOfTurn();
        // A batch costs its reader about as much as one event does, so this process's own appends may join it.
        const wanted = waiting.length + connection.appendsUnderWay;
        const latest = performance.now() + GATHER_MS;
        while (waiting.length < wanted && connection.appendsUnderWay > 0 && performance.now() < latest) {
          await pause(1, signal);
        }
        const events = waiting.splice(0, BATCH_SIZE);
        call.resume();
        yield events;
      } else if (failure) throw failure;
      else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    failure ??= new Unavailable('The subscription was left.');
    signal.removeEventListener('abort', cancel);
    cancel();
  }
}
