import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import type { Caller } from '../../operations/accounts/authentication.ts';
import {
  type Invocation,
  interpret,
  isHandshake,
  MessageReader,
  outgoing,
  ProtocolViolation,
} from './protocol.ts';

export interface ConnectionListener {
  ready(connection: Connection): void;
  /** Gives the result, or throws an error whose message the client may see. */
  invoked(connection: Connection, invocation: Invocation): Promise<unknown>;
  closed(connection: Connection): void;
}

/** A client that lets this much pile up unread is dropped. It can catch up when it reconnects. */
const MOST_UNSENT_BYTES = 1024 * 1024;
const MOST_WAITING_INVOCATIONS = 1000;
/** Far more than any client sends in earnest, pings included. */
const MOST_MESSAGES_A_SECOND = 2000;
const HANDSHAKE_MS = 10_000;
const PING_EVERY_MS = 15_000;
/** Clients ping every 15 seconds, but a browser may slow a hidden tab's timers to once a minute. */
const SILENCE_MS = 75_000;

const flooding = (): Error => new ProtocolViolation('Too many messages at once.');

/** One client's socket, speaking SignalR. Its invocations run one at a time, in the order sent. */
export class Connection {
  /** What it has asked not to hear of, such as a conversation's typing. */
  readonly leftGroups = new Set<string>();
  readonly id: string = randomUUID();
  /** Follows the session, which may be renewed or change roles while the socket is open. */
  caller: Caller;
  readonly #socket: WebSocket;
  readonly #listener: ConnectionListener;
  readonly #reader: MessageReader;
  #state: 'greeting' | 'ready' | 'closed' = 'greeting';
  #turn: Promise<void> = Promise.resolve();
  #waiting = 0;
  #messagesThisSecond = 0;
  #silentMs = 0;
  #sincePingMs = 0;

  constructor(socket: WebSocket, caller: Caller, largestMessage: number, listener: ConnectionListener) {
    this.caller = caller;
    this.#socket = socket;
    this.#listener = listener;
    this.#reader = new MessageReader(largestMessage);
    socket.on('message', (data) => this.#receive(data.toString()));
    socket.on('error', () => this.#end());
    // What a client sent just before it left is still carried out.
    socket.on('close', () => void this.#turn.then(() => this.#end()));
  }

  get isOpen(): boolean {
    return this.#state === 'ready';
  }

  send(frame: string): void {
    if (this.#state !== 'ready') return;
    if (this.#socket.bufferedAmount > MOST_UNSENT_BYTES) this.#drop();
    else this.#socket.send(frame);
  }

  /** Without `mayReconnect` the stock client stops for good. */
  close(reason: string, mayReconnect: boolean): void {
    if (this.#state === 'closed') return;
    this.#socket.send(
      this.#state === 'ready' ? outgoing.close(reason, mayReconnect) : outgoing.handshake(reason),
    );
    this.#socket.close();
    this.#end();
  }

  /** Keeps time for the connection: one timer serves all of them. */
  tick(elapsedMs: number): void {
    this.#messagesThisSecond = 0;
    this.#silentMs += elapsedMs;
    this.#sincePingMs += elapsedMs;
    if (this.#state === 'greeting') {
      if (this.#sincePingMs >= HANDSHAKE_MS) this.close('No handshake came.', false);
    } else if (this.#silentMs >= SILENCE_MS) {
      this.#drop();
    } else if (this.#sincePingMs >= PING_EVERY_MS) {
      this.#sincePingMs = 0;
      this.send(outgoing.ping);
    }
  }

  #receive(text: string): void {
    if (this.#state === 'closed') return;
    this.#silentMs = 0;
    try {
      const messages = this.#reader.read(text);
      // A frame that completes no message costs time too.
      this.#messagesThisSecond += Math.max(messages.length, 1);
      if (this.#messagesThisSecond > MOST_MESSAGES_A_SECOND) throw flooding();
      for (const message of messages) this.#take(message);
    } catch (error) {
      if (!(error instanceof ProtocolViolation)) throw error;
      this.close(error.message, false);
    }
  }

  #take(message: unknown): void {
    if (this.#waiting > MOST_WAITING_INVOCATIONS) throw flooding();
    if (this.#state === 'greeting') {
      this.#greet(message);
      return;
    }
    const meaning = interpret(message);
    if (meaning === 'close') this.#socket.close();
    else if (meaning !== 'ignored') this.#queue(meaning);
  }

  #greet(message: unknown): void {
    if (!isHandshake(message))
      throw new ProtocolViolation('The first message must be a handshake for the json protocol.');
    this.#state = 'ready';
    this.send(outgoing.handshake());
    this.#listener.ready(this);
  }

  #queue(invocation: Invocation): void {
    const { invocationId } = invocation;
    this.#waiting++;
    this.#turn = this.#turn.then(async () => {
      try {
        const result = this.#state === 'ready' ? await this.#listener.invoked(this, invocation) : undefined;
        if (invocationId) this.send(outgoing.result(invocationId, result));
      } catch (error) {
        if (invocationId) this.send(outgoing.error(invocationId, (error as Error).message));
      }
      this.#waiting--;
    });
  }

  #drop(): void {
    this.#socket.terminate();
    this.#end();
  }

  #end(): void {
    if (this.#state === 'closed') return;
    this.#state = 'closed';
    this.#listener.closed(this);
  }
}
