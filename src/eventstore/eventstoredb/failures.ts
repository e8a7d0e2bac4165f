import { once } from 'node:events';
import { connect } from 'node:tls';
import { type ServiceError, status } from '@grpc/grpc-js';
import { Unavailable } from '../../platform/errors.ts';
import { Misconfigured } from '../store.ts';
import type { Address } from './address.ts';

// Members and the public health check may see these messages, so none names a host.

/** Nothing listens there, so no election is to be waited for. */
export class Down extends Unavailable {}
/** The connection ended for no stated reason. */
export class Broken extends Unavailable {}
/** The leader answered that it gave up on this one call. */
export class TimedOut extends Unavailable {
  constructor() {
    super('EventStoreDB gave up on a call: it is overloaded, or most of its nodes are down.');
  }
}
export class NotLeader extends Unavailable {
  readonly leader: string | undefined;

  constructor(leader?: string) {
    super(
      'EventStoreDB has no leader in reach. It is starting or electing one, or most of its nodes are down.',
    );
    this.leader = leader;
  }
}
export class StreamDeleted extends Error {}
/** How the server answers a read from a position that it does not have, among other things. */
export class Unreadable extends Error {}

const TLS_PROBE_MS = 1000;

const SET_UP_FAULTS: readonly [RegExp, string][] = [
  [
    /altnames|does not match cert/i,
    "EventStoreDB's certificate is for another name. Put a name that it lists in EVENTSTORE_URL.",
  ],
  [/certificate has expired|not yet valid/i, "EventStoreDB's certificate is out of date. Renew it."],
  [
    /self.signed|unable to (verify|get)|certificate/i,
    "EventStoreDB's certificate is not trusted. Name its authority's certificate with tlsCAFile in EVENTSTORE_URL.",
  ],
  [
    /wrong version number|packet length too long/i,
    'EventStoreDB does not use TLS. Turn it on there, or add tls=false to EVENTSTORE_URL.',
  ],
];

export function denied({ headers, tls }: Address): Misconfigured {
  return new Misconfigured(
    headers.authorization || tls?.cert
      ? 'EventStoreDB accepts the login, but denies it access. It must read $all and write streams: add the user to the group $admins.'
      : 'EventStoreDB wants a login. Put user:password@ before the host in EVENTSTORE_URL.',
  );
}

function unreachable(error: ServiceError): Unavailable {
  const [, fault] = SET_UP_FAULTS.find(([sign]) => sign.test(error.details)) ?? [];
  const cause = { cause: error };
  if (fault) return new Misconfigured(fault, cause);
  if (/ECONNREFUSED/.test(error.details)) {
    return new Down(
      'EventStoreDB refuses connections. Start it, or correct the host and port in EVENTSTORE_URL.',
      cause,
    );
  }
  if (/Name resolution failed/.test(error.details)) {
    return new Down("EventStoreDB's host name is not known. Correct it in EVENTSTORE_URL.", cause);
  }
  return new Broken('The connection to EventStoreDB broke. Check the server and the network.', cause);
}

/** Puts the status of a failed call in Kith's terms. */
export function translate(error: ServiceError, address: Address): Error {
  const trailers = error.metadata.getMap();
  if (trailers.exception === 'stream-deleted') return new StreamDeleted();
  if (trailers.exception === 'not-leader') {
    const host = String(trailers['leader-endpoint-host']);
    return new NotLeader(`${host.includes(':') ? `[${host}]` : host}:${trailers['leader-endpoint-port']}`);
  }
  if (/No leader info|Not Ready|Too Busy|status code 503/.test(error.details)) return new NotLeader();
  switch (error.code) {
    case status.UNAUTHENTICATED:
      return new Misconfigured(
        'EventStoreDB refuses the login. Check the user and password in EVENTSTORE_URL.',
      );
    case status.PERMISSION_DENIED:
      return denied(address);
    case status.UNIMPLEMENTED:
      return new Misconfigured('What answers at EVENTSTORE_URL is not EventStoreDB 22.10 or later.');
    case status.ABORTED:
      return new TimedOut();
    case status.UNKNOWN:
    case status.INVALID_ARGUMENT:
      return new Unreadable(`EventStoreDB could not carry out a call: ${error.details}`);
    default:
      return unreachable(error);
  }
}

/** A port that expects TLS hangs up on plain text without a word, so the only way to know is to offer it TLS. */
export async function diagnose(failure: unknown, address: Address, node: string): Promise<unknown> {
  if (address.tls || !(failure instanceof Broken)) return failure;
  const [, host, port] = /^\[?(.*?)\]?:(\d+)$/.exec(node) ?? [];
  // Nothing is sent on this socket, so it need not matter whose the certificate is.
  const socket = connect({ host, port: Number(port), rejectUnauthorized: false });
  try {
    await once(socket, 'secureConnect', { signal: AbortSignal.timeout(TLS_PROBE_MS) });
    return new Misconfigured('EventStoreDB expects TLS. Take tls=false out of EVENTSTORE_URL.');
  } catch {
    return failure;
  } finally {
    socket.on('error', () => undefined).destroy();
  }
}
