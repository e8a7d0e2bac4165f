import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { status } from '@grpc/grpc-js';
import {
  eventResponse,
  failure,
  identifier,
  placed,
  ReadReq,
  ReadResp,
  streamDeleted,
  streamNameOf,
} from './messages.ts';

const SEARCH_WINDOW = 32;

/** The Read call: one stream or all, forwards or backwards, or a subscription to all. */
export async function read(server, call) {
  const options = call.request.getOptions();
  const cancelled = new AbortController();
  call.once('cancelled', () => cancelled.abort());
  const { signal } = cancelled;
  const send = async (response) => {
    await server.faults.beforeSending();
    signal.throwIfAborted();
    if (response.hasEvent()) server.eventsSent++;
    if (!call.write(response)) await once(call, 'drain', { signal });
  };

  try {
    if (options.hasSubscription()) await subscribe(server, options, { call, send, signal });
    else for (const response of responsesTo(server.log, options)) await send(response);
    call.end();
  } catch (error) {
    if (!signal.aborted) call.emit('error', error);
  }
}

function* responsesTo(log, options) {
  const isForwards = options.getReadDirection() === ReadReq.Options.ReadDirection.FORWARDS;
  const stream = options.hasStream() && streamNameOf(options.getStream());
  const events = stream ? log.streams.get(stream) : log.all;
  if (stream && log.isHardDeleted(stream)) throw streamDeleted();
  const first = stream ? log.firstKept(stream) : 0;
  if (!events || first >= events.length) {
    const notFound = new ReadResp.StreamNotFound().setStreamIdentifier(identifier(stream));
    yield new ReadResp().setStreamNotFound(notFound);
    return;
  }
  // A position in all streams is the point just before its event: a backward read leaves that event out.
  let index = stream
    ? indexInStream(events, options.getStream(), isForwards)
    : indexInAll(log, options.getAll()) - (isForwards ? 0 : 1);
  if (isForwards) index = Math.max(index, first);
  const matches = matcherFor(options.getFilter());
  for (let left = Number(options.getCount()); left > 0 && index >= first && events[index]; ) {
    if (matches(events[index])) {
      left--;
      yield eventResponse(events[index]);
    }
    index += isForwards ? 1 : -1;
  }
}

function indexInStream(events, from, isForwards) {
  const revision = from.hasEnd() ? events.length : Number(from.getRevision());
  return isForwards ? revision : Math.min(revision, events.length - 1);
}

function indexInAll(log, from) {
  if (from.hasStart()) return 0;
  if (from.hasEnd()) return log.all.length;
  const index = log.indexOf(from.getPosition().getCommitPosition(), from.getPosition().getPreparePosition());
  if (index === undefined) throw failure(status.UNKNOWN, 'Trying to read from an invalid position.');
  return index;
}

function matcherFor(filter) {
  if (!filter) return () => true;
  const expression = filter.getEventType() ?? filter.getStreamIdentifier();
  const regex = expression.getRegex() && new RegExp(expression.getRegex());
  return ({ type, stream }) => {
    const name = filter.hasEventType() ? type : stream;
    return regex ? regex.test(name) : expression.getPrefixList().some((prefix) => name.startsWith(prefix));
  };
}

async function subscribe({ log, subscribers }, options, { call, send, signal }) {
  const from = options.getAll();
  const filter = options.getFilter();
  const matches = matcherFor(filter);
  const checkpointEvery = (filter?.getMax() || SEARCH_WINDOW) * filter?.getCheckpointintervalmultiplier();
  const subscriber = { call, next: indexInAll(log, from) + (from.hasPosition() ? 1 : 0) };
  subscribers.add(subscriber);
  signal.addEventListener('abort', () => subscribers.delete(subscriber));

  const confirmation = new ReadResp.SubscriptionConfirmation().setSubscriptionId(randomUUID());
  await send(new ReadResp().setConfirmation(confirmation));
  while (subscribers.has(subscriber)) {
    const event = log.all[subscriber.next];
    if (!event) {
      await once(log, 'grew', { signal });
      continue;
    }
    subscriber.next++;
    if (matches(event)) await send(eventResponse(event));
    if (subscriber.next % checkpointEvery === 0) {
      await send(new ReadResp().setCheckpoint(placed(new ReadResp.Checkpoint(), event)));
    }
    if (subscriber.next === log.all.length) await send(new ReadResp().setCaughtUp(new ReadResp.CaughtUp()));
  }
}
