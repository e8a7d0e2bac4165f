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

function appendAnswer({ outcome, current, position, limit }) {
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
  call.on('data', (request) => {
    const id = request.getCorrelationId().getString();
    const parts = [...(unfinished.get(id) ?? []), request];
    unfinished.set(id, parts);
    if (!request.getIsFinal()) return;
    unfinished.delete(id);

    const options = parts[0].getOptions();
    const stream = streamNameOf(options);
    const events = parts.flatMap((part) => part.getProposedMessagesList().map(fromProposed));
    const result = log.append(stream, expectedOf(options, options.getStreamPosition()), events);
    if (faults.losesAnswer((error) => call.emit('error', error))) return;
    const response = new BatchAppendResp().setCorrelationId(request.getCorrelationId());
    call.write(withResult(response.setStreamIdentifier(identifier(stream)), result));
  });
}

function withResult(response, { outcome, current, position, limit }) {
  const refused = (name, details) => {
    const packed = new Any();
    packed.pack(details.serializeBinary(), `event_store.client.${name}`);
    return response.setError(new Status().setMessage(name).setDetails(packed));
  };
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
