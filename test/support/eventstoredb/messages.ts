import { createRequire } from 'node:module';
import { Metadata, status } from '@grpc/grpc-js';

// The generated modules name their exports at run time, where `import` cannot see them.
const fromClient = createRequire(createRequire(import.meta.url).resolve('@eventstore/db-client'));
export const generated = (name) => fromClient(`../generated/${name}`);
export const { Any } = fromClient('google-protobuf/google/protobuf/any_pb');

export const shared = generated('shared_pb');
export const { ReadReq, ReadResp, AppendResp, BatchAppendResp } = generated('streams_pb');

export const streamNameOf = (message) =>
  Buffer.from(message.getStreamIdentifier().getStreamName_asU8()).toString();

export const identifier = (stream) => new shared.StreamIdentifier().setStreamName(Buffer.from(stream));

export const placed = (message, { commit, prepare }) =>
  message.setCommitPosition(String(commit)).setPreparePosition(String(prepare));

export const fromProposed = (message) => ({
  id: message.getId().getString().toLowerCase(),
  type: message.getMetadataMap().get('type'),
  contentType: message.getMetadataMap().get('content-type'),
  data: message.getData_asU8(),
  metadata: message.getCustomMetadata_asU8(),
});

export function eventResponse(event) {
  const recorded = placed(new ReadResp.ReadEvent.RecordedEvent(), event)
    .setId(new shared.UUID().setString(event.id))
    .setStreamIdentifier(identifier(event.stream))
    .setStreamRevision(String(event.revision))
    .setData(event.data)
    .setCustomMetadata(event.metadata);
  recorded
    .getMetadataMap()
    .set('type', event.type)
    .set('content-type', event.contentType)
    .set('created', '0');
  return new ReadResp().setEvent(
    new ReadResp.ReadEvent().setEvent(recorded).setCommitPosition(String(event.commit)),
  );
}

/** A gRPC status. The server names its own faults in trailers. */
export function failure(code, details, trailers = {}) {
  const metadata = new Metadata();
  for (const [name, value] of Object.entries(trailers)) metadata.set(name, String(value));
  return { code, details, metadata };
}

export const streamDeleted = () =>
  failure(status.FAILED_PRECONDITION, 'Event stream is deleted.', { exception: 'stream-deleted' });
