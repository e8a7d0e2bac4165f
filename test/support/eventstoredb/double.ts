import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { Server, ServerCredentials, status } from '@grpc/grpc-js';
import { append, batchAppend, hardDelete, softDelete } from './appends.ts';
import { ADMIN, ORDINARY_USER } from './certificates.ts';
import { Faults } from './faults.ts';
import { Log } from './log.ts';
import { failure, generated } from './messages.ts';
import { read } from './reads.ts';

const HOST = '127.0.0.1';

function supportedMethods() {
  const { SupportedMethod, SupportedMethods } = generated('serverfeatures_pb');
  const methods = ['read', 'append', 'batchappend'].map((name) =>
    new SupportedMethod().setServiceName('event_store.client.streams.streams').setMethodName(name),
  );
  return new SupportedMethods().setEventStoreServerVersion('23.10.0').setMethodsList(methods);
}

/** Only an admin may read all streams, which is the first thing that Kith does. */
function denialOf({ metadata }) {
  const [header] = metadata.get('authorization');
  const login = header && Buffer.from(header.replace('Basic ', ''), 'base64').toString();
  if (login === ADMIN) return undefined;
  if (login && login !== ORDINARY_USER)
    return failure(status.UNAUTHENTICATED, 'Received HTTP status code 401');
  return failure(status.PERMISSION_DENIED, 'Access Denied', { exception: 'access-denied' });
}

function credentialsFrom(certificates) {
  if (!certificates) return ServerCredentials.createInsecure();
  const pair = {
    cert_chain: readFileSync(certificates.certFile),
    private_key: readFileSync(certificates.keyFile),
  };
  return ServerCredentials.createSsl(null, [pair]);
}

/** The server speaks HTTP/1 on the same port, and takes the start of TLS for a bad request. */
function answersAsHttp1(socket, opening, inMemory) {
  if (opening.toString('latin1').startsWith('PRI')) return false;
  const options = JSON.stringify([{ name: 'MemDb', value: inMemory ? 'True' : 'False' }]);
  const isForOptions = opening.toString('latin1').startsWith('GET /info/options');
  socket
    .resume()
    .end(isForOptions ? `HTTP/1.1 200 OK\r\n\r\n${options}` : 'HTTP/1.1 400 Bad Request\r\n\r\n');
  return true;
}

function grpcServer(state) {
  const handler = (serve) => async (call, answer) => {
    await state.faults.beforeCall();
    if (call.cancelled) return;
    const refusal = (state.isSecure && denialOf(call)) || state.faults.refusal;
    if (!refusal) serve(state, call, answer);
    else if (answer) answer(refusal);
    else call.emit('error', refusal);
  };
  const server = new Server();
  server.addService(generated('streams_grpc_pb').StreamsService, {
    read: handler(read),
    append: handler(append),
    batchAppend: handler(batchAppend),
    delete: handler(softDelete),
    tombstone: handler(hardDelete),
  });
  server.addService(generated('serverfeatures_grpc_pb').ServerFeaturesService, {
    getSupportedMethods: handler((_state, _call, answer) => answer(null, supportedMethods())),
  });
  return server;
}

/** A stand-in for EventStoreDB on loopback: the real protocol, a log in memory, and faults to order. */
export async function startDouble({ log = new Log(), certificates, inMemory = false } = {}) {
  const sockets = new Set();
  const dropConnections = () => {
    for (const socket of sockets) socket.destroy();
  };
  const faults = new Faults(dropConnections);
  const state = {
    log,
    faults,
    isSecure: Boolean(certificates),
    subscribers: new Set(),
    eventsSent: 0,
    connectionsMade: 0,
    port: 0,
  };
  const server = grpcServer(state);
  const injector = server.createConnectionInjector(credentialsFrom(certificates));
  const listener = createServer({ noDelay: true }, (socket) => {
    state.connectionsMade++;
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
    if (certificates) return injector.injectConnection(socket);
    socket.on('error', () => undefined);
    socket.once('data', (opening) => {
      socket.pause().unshift(opening);
      if (!answersAsHttp1(socket, opening, inMemory)) injector.injectConnection(socket);
    });
  });

  async function comeBack() {
    await once(listener.listen(state.port, HOST), 'listening');
    state.port = listener.address().port;
  }

  async function goDown() {
    const closed = new Promise((resolve) => listener.close(resolve));
    dropConnections();
    await closed;
  }

  await comeBack();
  const url = `esdb://${HOST}:${state.port}?tls=false`;

  return {
    url,
    port: state.port,
    async stop() {
      await goDown();
      server.forceShutdown();
    },

    dropConnections,
    /** Refuses connections until `comeBack`, which keeps the port and the log. */
    goDown,
    comeBack,
    /** Stores the next appends, and then answers with a 'disconnect', a 'timeout' or 'silence'. */
    loseAnswers: (count = 1, how = 'disconnect') => faults.loseAnswers(count, how),
    /** Keeps its connections but says nothing until `resume`: from now, or after some more messages. */
    stall: (afterMessages = 0) => faults.stall(afterMessages),
    resume: () => faults.resume(),
    /** Ends the subscriptions that are behind, as version 23.10 does, and says how many there were. */
    dropSlowSubscribers() {
      const slow = [...state.subscribers].filter(({ next }) => next < log.all.length);
      for (const subscriber of slow) {
        state.subscribers.delete(subscriber);
        subscriber.call.emit('error', failure(status.ABORTED, 'Operation timed out: Consumer too slow'));
      }
      return slow.length;
    },
    /** Turns every call away, as a cluster's follower does, or one that knows of no leader. */
    deferTo(leader) {
      faults.refusal = leader
        ? failure(status.NOT_FOUND, 'Leader info available', {
            exception: 'not-leader',
            'leader-endpoint-host': HOST,
            'leader-endpoint-port': leader.port,
          })
        : failure(status.UNKNOWN, 'No leader info available in response');
    },
    lead() {
      faults.refusal = undefined;
    },
    /** Gives what puts the copy back. */
    async copyData() {
      const { length } = log.all;
      return async () => log.cutTo(length);
    },
    limitAppendsTo(bytes) {
      log.maxAppendBytes = bytes;
    },

    addSystemEvents: (count) => log.addSystemEvents(count),
    subscriberCount: () => state.subscribers.size,
    connectionsMade: () => state.connectionsMade,
    eventsSent: () => state.eventsSent,
  };
}
