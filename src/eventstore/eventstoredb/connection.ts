import { setMaxListeners } from 'node:events';
import {
  type ClientDuplexStream,
  type ClientReadableStream,
  Metadata,
  type ServiceError,
} from '@grpc/grpc-js';
import { Unavailable } from '../../platform/errors.ts';
import type { Position } from '../store.ts';
import type { Address } from './address.ts';
import {
  type AppendRequest,
  type AppendResponse,
  type Client,
  ofAll,
  openClient,
  type ReadRequest,
  type ReadResponse,
} from './client.ts';
import { Broken, TimedOut, translate, Unreadable } from './failures.ts';
import { positionOf, type ServerEvent } from './records.ts';

type AppendCall = ClientDuplexStream<AppendRequest, AppendResponse>;

const HEARTBEAT_MS = 1000;
const MOST_APPEND_CALLS = 16;

/** The calls to one node, until its first sign of trouble. Closing it fails every call that is under way. */
export class Connection {
  readonly node: string;
  readonly #address: Address;
  readonly #client: Client;
  readonly #headers = new Metadata();
  readonly #timeoutMs: number;
  readonly #closing = new AbortController();
  readonly closed: AbortSignal = this.#closing.signal;
  readonly #calls = new Set<{ cancel(): void }>();
  readonly #waiting = new Set<(reason: unknown) => void>();
  /** Appends travel on a few lasting calls, and each answer names its request. */
  readonly #appendCalls: AppendCall[] = [];
  readonly #unanswered = new Map<string | undefined, (answer: AppendResponse) => void>();
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(address: Address, node: string, timeoutMs: number) {
    this.node = node;
    this.#address = address;
    this.#client = openClient(address, node);
    this.#timeoutMs = timeoutMs;
    for (const [name, value] of Object.entries(address.headers)) this.#headers.set(name, value);
    setMaxListeners(0, this.closed);
  }

  /** Succeeds only on the leader, and only with a login that may read the whole log. */
  async probe(): Promise<void> {
    await this.read(ofAll('backwards', 'end', 1));
  }

  /** A subscription or a search may rightly be quiet for long. This finds out whether the node still leads. */
  keepProbing(): void {
    const again = (): void => void (this.closed.aborted || this.#heartbeat?.refresh());
    this.#heartbeat = setTimeout(() => this.probe().then(again, again), HEARTBEAT_MS).unref();
  }

  async holds(position: Position): Promise<boolean> {
    try {
      const [event] = await this.read(ofAll('forwards', position, 1));
      return event !== undefined && positionOf(event) === position;
    } catch (error) {
      if (error instanceof Unreadable) return false;
      throw error;
    }
  }

  /** A stream that is not found gives no events. */
  read(request: ReadRequest): Promise<ServerEvent[]> {
    const mayBeQuiet = request.getOptions()?.hasFilter();
    return this.#await(mayBeQuiet, (resolve, reject, heard) => {
      const events: ServerEvent[] = [];
      this.open(request)
        .on('data', (response: ReadResponse) => {
          const event = response.getEvent()?.getEvent();
          if (event) events.push(event);
          heard();
        })
        .on('error', (error: ServiceError) => reject(this.failedWith(error)))
        .on('end', () => resolve(events));
    });
  }

  append(request: AppendRequest): Promise<AppendResponse> {
    return this.#await(false, (resolve) => {
      this.#unanswered.set(request.getCorrelationId()?.getString(), resolve);
      this.#leastBusyAppendCall().write(request);
    });
  }

  get appendsUnderWay(): number {
    return this.#unanswered.size;
  }

  open(request: ReadRequest): ClientReadableStream<ReadResponse> {
    this.closed.throwIfAborted();
    const call = this.#client.read(request, this.#headers);
    this.#calls.add(call);
    return call.once('status', () => this.#calls.delete(call));
  }

  /** Closes if the error calls for it, and gives the error to throw. */
  failedWith(error: ServiceError): unknown {
    if (this.closed.aborted) return this.closed.reason;
    const failure = translate(error, this.#address);
    if (failure instanceof Unavailable && !(failure instanceof TimedOut)) this.close(failure);
    return failure;
  }

  close(reason: unknown): void {
    if (this.closed.aborted) return;
    this.#closing.abort(reason);
    clearTimeout(this.#heartbeat);
    for (const reject of this.#waiting) reject(reason);
    for (const call of this.#calls) call.cancel();
    this.#client.close();
  }

  /** A call sends one message in each turn of the event loop. Several calls send theirs in one packet. */
  #leastBusyAppendCall(): AppendCall {
    const [call] = this.#appendCalls.sort((a, b) => a.writableLength - b.writableLength);
    const isGoodEnough = call?.writableLength === 0 || this.#appendCalls.length === MOST_APPEND_CALLS;
    return call && isGoodEnough ? call : this.#openAppendCall();
  }

  #openAppendCall(): AppendCall {
    const call = this.#client.batchAppend(this.#headers);
    this.#calls.add(call);
    this.#appendCalls.push(call);
    const broken = (cause?: unknown): Error => new Broken('EventStoreDB stopped taking writes.', { cause });
    return call
      .on('data', (answer: AppendResponse) => {
        const id = answer.getCorrelationId()?.getString();
        this.#unanswered.get(id)?.(answer);
        this.#unanswered.delete(id);
      })
      .on('error', (error: ServiceError) => this.close(broken(this.failedWith(error))))
      .on('end', () => this.close(broken()));
  }

  async #await<Result>(
    mayBeQuiet: boolean | undefined,
    start: (resolve: (result: Result) => void, reject: (reason: unknown) => void, heard: () => void) => void,
  ): Promise<Result> {
    this.closed.throwIfAborted();
    const giveUp = (): void =>
      this.close(new Unavailable('EventStoreDB does not answer. Check the server, and the network to it.'));
    const timer = mayBeQuiet ? undefined : setTimeout(giveUp, this.#timeoutMs);
    let fail = (_reason: unknown): void => undefined;
    try {
      return await new Promise<Result>((resolve, reject) => {
        fail = reject;
        this.#waiting.add(fail);
        start(resolve, reject, () => timer?.refresh());
      });
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(fail);
    }
  }
}
