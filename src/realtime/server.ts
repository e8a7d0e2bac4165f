import { randomUUID } from 'node:crypto';
import { type IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { sessionsEnded } from '../commands/accounts/sessions.ts';
import { conflict, invalid } from '../domain/refusal.ts';
import type { Caller } from '../operations/accounts/authentication.ts';
import { currentCaller } from '../operations/accounts/authentication.ts';
import { SECOND } from '../platform/clock.ts';
import { messagesLost } from '../platform/cluster/bus.ts';
import type { Stoppable } from '../platform/concurrency/background.ts';
import type { Services } from '../services.ts';
import { feedHubs } from './dispatch.ts';
import { Clients, type EventSchemas, type Hub, type HubContext } from './hub.ts';
import { invoke } from './invoke.ts';
import { PresenceTracker } from './presence/tracker.ts';
import { Connection, type ConnectionListener } from './signalr/connection.ts';
import { admitSocket, refuseSocket } from './upgrade.ts';

/** The bus tells of ended sessions at once. This catches one that was ended from outside, as by the command line. */
const RECHECK_SESSIONS_MS = 30 * SECOND;
const CLOSING_MS = SECOND;

/** Serves the hubs' sockets, and feeds them from the log. */
export class HubServer implements Stoppable {
  readonly presence: PresenceTracker;
  readonly #services: Services;
  readonly #hubs: Map<Hub, { context: HubContext<EventSchemas>; listener: ConnectionListener }>;
  readonly #sockets: WebSocketServer;
  readonly #byMember = new Clients();
  readonly #connections = new Set<Connection>();
  readonly #tasks = new Set<Promise<unknown>>();
  readonly #timers: NodeJS.Timeout[];
  readonly #feed: Stoppable;
  #isRechecking = false;
  #needsRecheck = false;

  constructor(services: Services, hubs: readonly Hub[]) {
    this.#services = services;
    this.presence = new PresenceTracker(services);
    this.#hubs = new Map(hubs.map((hub) => [hub, this.#open(hub)]));
    // A frame may hold several messages, each of which is held to the limit on its own.
    this.#sockets = new WebSocketServer({
      noServer: true,
      maxPayload: 4 * services.settings.MAX_HUB_MESSAGE_BYTES,
    });
    // This fires within handleUpgrade, so the refusal is answered like any other.
    this.#sockets.on('wsClientError', ({ message }) => {
      throw invalid('headers', `${message}.`);
    });
    this.#feed = feedHubs(
      services,
      [...this.#hubs].map(([hub, { context }]) => ({ hub, context })),
    );
    this.#timers = [
      setInterval(() => this.tick(SECOND), SECOND),
      setInterval(() => this.#inBackground(this.#recheckAll()), RECHECK_SESSIONS_MS),
    ];
    services.bus.subscribe(messagesLost, () => this.#inBackground(this.#recheckAll()));
    services.bus.subscribe(sessionsEnded, ({ memberId, sessionIds }) => {
      const ended = this.#byMember.of(memberId).filter(({ caller }) => sessionIds.includes(caller.sessionId));
      for (const connection of ended) connection.close('The session has ended.', false);
    });
  }

  async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on('error', () => socket.destroy());
    const requestId = randomUUID();
    const response = new ServerResponse(request).setHeader('X-Request-Id', requestId);
    try {
      const { hub, caller } = await this.#services.workload.carry(true, () =>
        admitSocket(this.#services, [...this.#hubs.keys()], response),
      );
      this.#accept(hub, caller, request, socket, head);
    } catch (error) {
      refuseSocket(this.#services, response, requestId, error);
    }
  }

  /** Lets time pass for every connection: pings, deadlines and the expiry of sessions. */
  tick(elapsedMs: number): void {
    const now = this.#services.clock.now();
    for (const connection of this.#connections) connection.tick(elapsedMs);
    const due = [...this.#connections].filter(({ caller }) => caller.expiresAt <= now);
    if (due.length > 0) this.#inBackground(this.#recheck(due));
  }

  async stop(): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    await this.#feed.stop();
    const closed = new Promise((resolve) => this.#sockets.close(resolve));
    for (const connection of this.#connections) connection.close('The server is restarting.', true);
    const deadline = setTimeout(() => {
      for (const socket of this.#sockets.clients) socket.terminate();
    }, CLOSING_MS);
    await Promise.all([closed, ...this.#tasks]);
    clearTimeout(deadline);
  }

  #accept(hub: Hub, caller: Caller, request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const { MAX_HUB_CONNECTIONS, MAX_HUB_MESSAGE_BYTES } = this.#services.settings;
    const listener = this.#hubs.get(hub)?.listener;
    if (!listener || this.#byMember.of(caller.id).length >= MAX_HUB_CONNECTIONS) {
      throw conflict(`A member can have ${MAX_HUB_CONNECTIONS} connections at a time.`);
    }
    this.#sockets.handleUpgrade(request, socket, head, (webSocket) => {
      const connection = new Connection(webSocket, caller, MAX_HUB_MESSAGE_BYTES, listener);
      this.#connections.add(connection);
      this.#byMember.add(connection);
      // The session may have ended while the request was being admitted.
      this.#inBackground(this.#recheck([connection]));
    });
  }

  #open(hub: Hub): { context: HubContext<EventSchemas>; listener: ConnectionListener } {
    const services = this.#services;
    const clients = new Clients();
    const context: HubContext<EventSchemas> = {
      clients,
      services,
      presence: this.presence,
      contextFor: (viewerId) => ({
        view: { db: services.db, viewerId, now: services.clock.now() },
        platform: services,
      }),
    };
    hub.start?.(context);
    const gauge = services.metrics.sockets.labels({ hub: hub.paths[0] });
    gauge.set(0);
    const listener: ConnectionListener = {
      ready: (connection) => {
        clients.add(connection);
        gauge.inc();
        this.#inBackground(hub.connected?.(connection, context));
      },
      invoked: (connection, invocation) => invoke(context, hub, connection, invocation),
      closed: (connection) => {
        this.#connections.delete(connection);
        this.#byMember.remove(connection);
        if (!clients.remove(connection)) return;
        gauge.dec();
        this.#inBackground(hub.disconnected?.(connection, context));
      },
    };
    return { context, listener };
  }

  /** One round at a time, however often it is asked for, and always one that starts after the asking. */
  async #recheckAll(): Promise<void> {
    this.#needsRecheck = true;
    if (this.#isRechecking) return;
    this.#isRechecking = true;
    try {
      while (this.#needsRecheck) {
        this.#needsRecheck = false;
        await this.#recheck([...this.#connections]);
      }
    } finally {
      this.#isRechecking = false;
    }
  }

  async #recheck(connections: readonly Connection[]): Promise<void> {
    const check = async (connection: Connection): Promise<void> => {
      const caller = await currentCaller(this.#services, connection.caller);
      if (!caller) return connection.close('The session has ended.', false);
      const wasRenewed = caller.expiresAt > connection.caller.expiresAt;
      connection.caller = caller;
      if (wasRenewed) await this.presence.extend(connection);
    };
    await Promise.all(connections.map(check));
  }

  #inBackground(work: Promise<void> | undefined): void {
    if (!work) return;
    const task = work
      .catch((error: unknown) => this.#services.logger.warn({ err: error }, 'a hub task failed'))
      .finally(() => this.#tasks.delete(task));
    this.#tasks.add(task);
  }
}
