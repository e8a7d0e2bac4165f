import { once } from 'node:events';
import { createServer } from 'node:net';
import { EventStoreDBClient } from '@eventstore/db-client';
import { Server, ServerCredentials, status } from '@grpc/grpc-js';
import { append, batchAppend } from './appends.ts';
import { Faults } from './faults.ts';
import { Log } from './log.ts';
import { failure, generated } from './messages.ts';
import { read } from './reads.ts';

export { binaryEvent, jsonEvent } from '@eventstore/db-client';

const HOST = '127.0.0.1';

function supportedMethods() {
  const { SupportedMethod, SupportedMethods } = generated('serverfeatures_pb');
  const methods = ['read', 'append', 'batchappend'].map((name) =>
    new SupportedMethod().setServiceName('event_store.client.streams.streams').setMethodName(name),
  );
  return new SupportedMethods().setEventStoreServerVersion('23.10.0').setMethodsList(methods);
}

function clusterOfOne(port) {
  const { ClusterInfo, MemberInfo, EndPoint } = generated('gossip_pb');
  const member = new MemberInfo()
    .setState(MemberInfo.VNodeState.LEADER)
    .setIsAlive(true)
    .setHttpEndPoint(new EndPoint().setAddress(HOST).setPort(port));
  return new ClusterInfo().setMembersList([member]);
}

function grpcServer(state) {
  const handler = (serve) => async (call, answer) => {
    await state.faults.beforeCall();
    if (call.cancelled) return;
    if (!state.faults.refusal) serve(state, call, answer);
    else if (answer) answer(state.faults.refusal);
    else call.emit('error', state.faults.refusal);
  };
  const server = new Server();
  server.addService(generated('streams_grpc_pb').StreamsService, {
    read: handler(read),
    append: handler(append),
    batchAppend: handler(batchAppend),
  });
  server.addService(generated('serverfeatures_grpc_pb').ServerFeaturesService, {
    getSupportedMethods: handler((_state, _call, answer) => answer(null, supportedMethods())),
  });
  server.addService(generated('gossip_grpc_pb').GossipService, {
    read: handler(({ port }, _call, answer) => answer(null, clusterOfOne(port))),
  });
  return server;
}

/** A stand-in for EventStoreDB on loopback: the real protocol, a log in memory, and faults to order. */
export async function startEventStoreDb() {
  const sockets = new Set();
  const dropConnections = () => {
    for (const socket of sockets) socket.destroy();
  };
  const log = new Log();
  const faults = new Faults(dropConnections);
  const state = { log, faults, subscribers: new Set(), eventsSent: 0, connectionsMade: 0, port: 0 };
  const server = grpcServer(state);
  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  const listener = createServer({ noDelay: true }, (socket) => {
    state.connectionsMade++;
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
    injector.injectConnection(socket);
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
  let otherClient;

  return {
    url,
    port: state.port,
    async stop() {
      await otherClient?.dispose();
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
    denyAccess() {
      faults.refusal = failure(status.PERMISSION_DENIED, 'Access Denied', { exception: 'access-denied' });
    },
    /** Turns every call away to another double, as a cluster's follower does. */
    deferTo(leader) {
      faults.refusal = failure(status.NOT_FOUND, 'Leader info available', {
        exception: 'not-leader',
        'leader-endpoint-host': HOST,
        'leader-endpoint-port': leader.port,
      });
    },
    limitAppendsTo(bytes) {
      log.maxAppendBytes = bytes;
    },

    addSystemEvents: (count) => log.addSystemEvents(count),
    /** The stock client, which uses BatchAppend, for acting as another application. */
    otherApplication() {
      otherClient ??= EventStoreDBClient.connectionString(url);
      return otherClient;
    },
    subscriberCount: () => state.subscribers.size,
    connectionsMade: () => state.connectionsMade,
    eventsSent: () => state.eventsSent,
  };
}
