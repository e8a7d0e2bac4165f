import shared from '@eventstore/db-client/generated/shared_pb.js';
import services from '@eventstore/db-client/generated/streams_grpc_pb.js';
import streams from '@eventstore/db-client/generated/streams_pb.js';
import { credentials } from '@grpc/grpc-js';
import { type NewRecord, NO_STREAM, type Position, START } from '../store.ts';
import type { Address } from './address.ts';
import { unpack } from './records.ts';

// The client package's gRPC stubs are used without its EventStoreDBClient. That class cannot close its
// channel, asks nodes for the leader one by one, and throws where nothing can catch it when a node is lost.

const { ReadReq, BatchAppendReq } = streams;
const { Empty, StreamIdentifier, UUID } = shared;
const { AllOptions, FilterOptions, ReadDirection, StreamOptions, SubscriptionOptions, UUIDOption } =
  ReadReq.Options;

export type Client = services.StreamsClient;
export type ReadRequest = streams.ReadReq;
export type ReadResponse = streams.ReadResp;
export type AppendRequest = streams.BatchAppendReq;
export type AppendResponse = streams.BatchAppendResp;

const EVERYTHING = Number.MAX_SAFE_INTEGER;

/** It connects on first use, on a socket of its own. */
export function openClient({ tls }: Address, node: string): Client {
  const security = tls ? credentials.createSsl(tls.ca, tls.key, tls.cert) : credentials.createInsecure();
  return new services.StreamsClient(`dns:${node}`, security, {
    'grpc.use_local_subchannel_pool': 1,
    'grpc.max_receive_message_length': -1,
    'grpc.service_config_disable_resolution': 1,
    'grpc.enable_retries': 0,
    'grpc.enable_channelz': 0,
  });
}

const identifier = (stream: string): shared.StreamIdentifier =>
  new StreamIdentifier().setStreamName(Buffer.from(stream));

function reading(direction: 'forwards' | 'backwards'): streams.ReadReq.Options {
  return new ReadReq.Options()
    .setReadDirection(direction === 'forwards' ? ReadDirection.FORWARDS : ReadDirection.BACKWARDS)
    .setUuidOption(new UUIDOption().setString(new Empty()))
    .setNoFilter(new Empty());
}

function inAll(from: Position | 'end'): streams.ReadReq.Options.AllOptions {
  if (from === 'end') return new AllOptions().setEnd(new Empty());
  if (from === START) return new AllOptions().setStart(new Empty());
  const { commit, prepare } = unpack(from);
  return new AllOptions().setPosition(
    new ReadReq.Options.Position().setCommitPosition(String(commit)).setPreparePosition(String(prepare)),
  );
}

const request = (options: streams.ReadReq.Options): ReadRequest => new ReadReq().setOptions(options);

/** A forward read starts at its position, and a backward one before it. */
export function ofAll(
  direction: 'forwards' | 'backwards',
  from: Position | 'end',
  count: number,
): ReadRequest {
  return request(reading(direction).setAll(inAll(from)).setCount(String(count)));
}

/** The server goes through the whole log for this. */
export function ofAllWith(field: 'stream' | 'type', prefixes: readonly string[]): ReadRequest {
  const expression = new FilterOptions.Expression().setPrefixList([...prefixes]);
  const filter = new FilterOptions().setMax(4096).setCheckpointintervalmultiplier(1);
  if (field === 'stream') filter.setStreamIdentifier(expression);
  else filter.setEventType(expression);
  return request(reading('forwards').setAll(inAll(START)).setFilter(filter).setCount(String(EVERYTHING)));
}

export function ofStream(stream: string, fromRevision: number | 'last'): ReadRequest {
  const place = new StreamOptions().setStreamIdentifier(identifier(stream));
  return request(
    fromRevision === 'last'
      ? reading('backwards').setStream(place.setEnd(new Empty())).setCount('1')
      : reading('forwards')
          .setStream(place.setRevision(String(fromRevision)))
          .setCount(String(EVERYTHING)),
  );
}

export function subscriptionAfter(position: Position): ReadRequest {
  return request(reading('forwards').setAll(inAll(position)).setSubscription(new SubscriptionOptions()));
}

export function proposed({ id, type, data, metadata }: NewRecord): streams.BatchAppendReq.ProposedMessage {
  const message = new BatchAppendReq.ProposedMessage()
    .setId(new UUID().setString(id))
    .setData(Buffer.from(JSON.stringify(data)))
    .setCustomMetadata(Buffer.from(JSON.stringify(metadata)));
  message.getMetadataMap().set('type', type).set('content-type', 'application/json');
  return message;
}

export function appending(
  correlationId: string,
  stream: string,
  expected: number,
  messages: streams.BatchAppendReq.ProposedMessage[],
): AppendRequest {
  const options = new BatchAppendReq.Options().setStreamIdentifier(identifier(stream));
  if (expected === NO_STREAM) options.setNoStream(new Empty());
  else options.setStreamPosition(String(expected));
  return new BatchAppendReq()
    .setCorrelationId(new UUID().setString(correlationId))
    .setOptions(options)
    .setProposedMessagesList(messages)
    .setIsFinal(true);
}
