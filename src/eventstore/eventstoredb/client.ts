import { EventStoreDBClient } from '@eventstore/db-client';
import { errorMessage, OperatorError } from '../../platform/errors.ts';

interface Channel {
  close(): void;
}

/** The members of the client, hidden in its types, that are replaced below. */
interface Internals {
  supports(): Promise<boolean>;
  createChannel(): Promise<Channel>;
}

export interface OpenClient {
  readonly client: EventStoreDBClient;
  close(): void;
}

const KEEP_ALIVE_TIMEOUT_MS = 10_000;
let opened = 0;

/** A client that shares nothing with any other in this process. It connects on first use. */
export function openClient(url: string): OpenClient {
  const client = parse(withOwnSocket(url));
  const internals = client as unknown as Internals;

  // All clients in a process keep their pending batch appends in one table. A broken connection empties
  // it, and the next answer on a sound one then throws where nothing can catch it. Plain appends share
  // nothing and keep their deadline, and the client never asks for ServerFeatures, whose failure it caches.
  internals.supports = async () => false;

  // `dispose` leaves the channel open, and with it the socket.
  const { createChannel } = internals;
  let channel: Promise<Channel> | undefined;
  internals.createChannel = () => {
    channel = createChannel();
    return channel;
  };

  return {
    client,
    close(): void {
      void Promise.allSettled([client.dispose(), channel?.then((open) => open.close())]);
    },
  };
}

/**
 * gRPC gives channels with equal options the same socket, so a new client could inherit a dead one from
 * another store. A few milliseconds' difference prevents that. A value in the address comes later, and wins.
 */
function withOwnSocket(url: string): string {
  const [address, ...options] = url.split('?');
  const distinct = `keepAliveTimeout=${KEEP_ALIVE_TIMEOUT_MS + (opened++ % 1000)}`;
  return `${address}?${[distinct, ...options].filter(Boolean).join('&')}`;
}

function parse(url: string): EventStoreDBClient {
  try {
    return EventStoreDBClient.connectionString(url);
  } catch (error) {
    // A syntax error quotes the address, which may hold a password.
    const fault = errorMessage(error).replace(/^Unexpected .*, expected /s, 'expected ');
    throw new OperatorError(`EVENTSTORE_URL is wrong (it should look like esdb://host:2113): ${fault}`);
  }
}
