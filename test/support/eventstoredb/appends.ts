import { status } from '@grpc/grpc-js';
import {
  Any,
  AppendResp,
  BatchAppendResp,
  failure,
  fromProposed,
  generated,
  identifier,
  placed,
  shared,
  streamDeleted,
  streamNameOf,
} from './messages.ts';

const { Status } = generated('status_pb');

function expectedOf(options, revision) {
  if (options.hasAny()) return 'any';
  return options.hasNoStream() ? -1 : Number(revision);
}

/** The Append call: options, then one message an event, then one answer. */
export function append({ log, faults }, call, answer) {
  const requests = [];
  call.on('data', (request) => requests.push(request));
  call.on('end', () => {
    // An append that was cut off also ends, and is told so a moment later. It must write nothing.
    setImmediate(() => {
      if (call.cancelled) return;
      const options = requests[0].getOptions();
      const events = requests.slice(1).map((request) => fromProposed(request.getProposedMessage()));
      const result = log.append(streamNameOf(options), expectedOf(options, options.getRevision()), events);
      if (faults.losesAnswer(answer)) return;
      answer(...appendAnswer(result));
    });
  });
}

export function softDelete({ log }, { request }, answer) {
  log.softDelete(streamNameOf(request.getOptions()));
  answer(null, new (generated('streams_pb').DeleteResp)());
}

export function hardDelete({ log }, { request }, answer) {
  log.hardDelete(streamNameOf(request.getOptions()));
  answer(null, new (generated('streams_pb').TombstoneResp)());
}

function appendAnswer({ outcome, current, position, limit }) {
  if (outcome === 'deleted') return [streamDeleted()];
  if (outcome === 'invalid') return [failure(status.UNKNOWN, 'Unrecognized Guid format.')];
  if (outcome === 'too large') {
    const trailers = { exception: 'maximum-append-size-exceeded', 'maximum-append-size': limit };
    return [failure(status.INVALID_ARGUMENT, 'The append is too large.', trailers)];
  }
  if (outcome === 'wrong') {
    const wrong = new AppendResp.WrongExpectedVersion();
    if (current >= 0) wrong.setCurrentRevision(String(current));
    return [null, new AppendResp().setWrongExpectedVersion(wrong)];
  }
  const success = new AppendResp.Success().setCurrentRevision(String(current));
  if (position) success.setPosition(placed(new AppendResp.Position(), position));
  return [null, new AppendResp().setSuccess(success)];
}

/** The BatchAppend call: many appends, each in one or more parts, matched to answers by correlation id. */
export function batchAppend({ log, faults }, call) {
  const unfinished = new Map();
  call.on('end', () => call.end());
  call.on('data', async (request) => {
    await faults.beforeCall();
    if (call.cancelled) return;
    if (faults.refusal) return call.emit('error', faults.refusal);
    const id = request.getCorrelationId().getString();
    const parts = [...(unfinished.get(id) ?? []), request];
    unfinished.set(id, parts);
    if (!request.getIsFinal()) return;
    unfinished.delete(id);

    const options = parts[0].getOptions();
    const stream = streamNameOf(options);
    const events = parts.flatMap((part) => part.getProposedMessagesList().map(fromProposed));
    const result = log.append(stream, expectedOf(options, options.getStreamPosition()), events);
    const response = new BatchAppendResp().setCorrelationId(request.getCorrelationId());
    const answer = (outcome) =>
      call.write(withResult(response.setStreamIdentifier(identifier(stream)), outcome));
    if (!faults.losesAnswer(() => answer({ outcome: 'timeout' }))) answer(result);
  });
}

function withResult(response, { outcome, current, position, limit }) {
  const refused = (name, details) => {
    const packed = new Any();
    packed.pack(details.serializeBinary(), `event_store.client.${name}`);
    return response.setError(new Status().setMessage(name).setDetails(packed));
  };
  if (outcome === 'timeout') return refused('Timeout', new shared.Timeout());
  if (outcome === 'deleted') return refused('StreamDeleted', new shared.StreamDeleted());
  if (outcome === 'invalid') return refused('BadRequest', new shared.BadRequest());
  if (outcome === 'too large') {
    return refused(
      'MaximumAppendSizeExceeded',
      new shared.MaximumAppendSizeExceeded().setMaxappendsize(limit),
    );
  }
  if (outcome === 'wrong') {
    const wrong = new shared.WrongExpectedVersion();
    if (current >= 0) wrong.setCurrentStreamRevision(String(current));
    return refused('WrongExpectedVersion', wrong);
  }
  const success = new BatchAppendResp.Success().setCurrentRevision(String(current));
  if (position) success.setPosition(placed(new shared.AllStreamPosition(), position));
  return response.setSuccess(success);
}
