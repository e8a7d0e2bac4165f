import { setMaxListeners } from 'node:events';
import { pause } from '../../platform/concurrency/background.ts';
import { Unavailable } from '../../platform/errors.ts';
import { LogIsOlder, Misconfigured, type Position, START } from '../store.ts';
import type { Address } from './address.ts';
import { Connection } from './connection.ts';
import { Down, diagnose, NotLeader } from './failures.ts';

const ASK_EVERY_MS = 100;

/** Whether asking again within the time of an election would be in vain. */
export const isLasting = (failure: unknown): boolean =>
  failure instanceof Down || failure instanceof Misconfigured || !(failure instanceof Unavailable);

/**
 * Asks every node at once, and each again and again, so that a silent one holds up no other.
 * A follower names the leader, which is then asked too.
 */
export class LeaderSearch {
  readonly found: Promise<Connection>;
  readonly #address: Address;
  readonly #timeoutMs: number;
  readonly #mustHold: Position;
  readonly #failures = new Map<string, unknown>();
  readonly #trying = new Set<Connection>();
  readonly #ending = new AbortController();
  #resolve: (leader: Connection) => void = () => undefined;
  #reject: (failure: unknown) => void = () => undefined;

  /** A node that lacks the position `mustHold` has lost events, and is not accepted. */
  constructor(address: Address, timeoutMs: number, mustHold: Position) {
    this.#address = address;
    this.#timeoutMs = timeoutMs;
    this.#mustHold = mustHold;
    this.found = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    setMaxListeners(0, this.#ending.signal);
    for (const node of address.nodes) void this.#keepAsking(node);
  }

  /** The most telling of the nodes' last answers. */
  get failure(): unknown {
    const failures = [...this.#failures.values()].filter(Boolean);
    const isSilent = failures.length < this.#failures.size;
    return (
      failures.find((failure) => failure instanceof Misconfigured) ??
      failures.find((failure) => !(failure instanceof Down)) ??
      (isSilent ? new NotLeader() : failures[0])
    );
  }

  end(failure: unknown = this.failure): void {
    this.#ending.abort();
    for (const connection of this.#trying) connection.close(failure);
    this.#reject(failure);
  }

  async #keepAsking(node: string): Promise<void> {
    if (this.#failures.has(node)) return;
    this.#failures.set(node, undefined);
    for (const { signal } = this.#ending; !signal.aborted; await pause(ASK_EVERY_MS, signal)) {
      try {
        this.#resolve(await this.#connectTo(node));
        this.end();
      } catch (error) {
        if (signal.aborted) return;
        if (error instanceof NotLeader && error.leader) void this.#keepAsking(error.leader);
        this.#failures.set(node, await diagnose(error, this.#address, node));
        if ([...this.#failures.values()].every((failure) => failure && isLasting(failure))) this.end();
      }
    }
  }

  async #connectTo(node: string): Promise<Connection> {
    const connection = new Connection(this.#address, node, this.#timeoutMs);
    this.#trying.add(connection);
    try {
      await connection.probe();
      if (this.#mustHold !== START && !(await connection.holds(this.#mustHold))) throw new LogIsOlder();
      return connection;
    } catch (error) {
      connection.close(error);
      throw error;
    } finally {
      this.#trying.delete(connection);
    }
  }
}
