import { recordPresence } from '../../commands/presence.ts';
import {
  dropEndedLeases,
  enrolNode,
  HEARTBEAT_MS,
  type Lease,
  renewNode,
  saveLeases,
} from '../../platform/cluster/presence.ts';
import { batched } from '../../platform/concurrency/batched.ts';
import type { Services } from '../../services.ts';
import type { Connection } from '../signalr/connection.ts';

/** Each request names some members, and `work` gets all who were named, once each. */
function together(work: (memberIds: string[]) => Promise<void>): (memberIds: string[]) => Promise<void> {
  return batched<string[], void>(async (requests) => {
    await work([...new Set(requests.flat())]);
    return [];
  });
}

/** Who is connected to this node. It keeps their leases, and the log, in step with their sockets. */
export class PresenceTracker {
  readonly #services: Services;
  /** By member, their connections and whether each is in the foreground. */
  readonly #present = new Map<string, Map<Connection, boolean>>();
  /** Those whom the next heartbeat must deal with. */
  readonly #overdue = new Set<string>();
  readonly #save = together((memberIds) => this.#saveLeases(memberIds));
  readonly #record = together((memberIds) => this.#recordInLog(memberIds));
  #nodeId: string | undefined;
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  arrive(connection: Connection, inForeground: boolean): Promise<void> {
    const { id } = connection.caller;
    const own = this.#present.get(id) ?? new Map<Connection, boolean>();
    this.#present.set(id, own.set(connection, inForeground));
    this.#heartbeat ??= setInterval(() => this.beat(), HEARTBEAT_MS);
    return this.#publish([id]);
  }

  /** Once this has returned, every worker knows. */
  async setForeground(connection: Connection, inForeground: boolean): Promise<void> {
    const { id } = connection.caller;
    const own = this.#present.get(id);
    if (!own?.has(connection)) return;
    own.set(connection, inForeground);
    await this.#orLater([id], this.#save([id]));
  }

  /** For a connection whose session now lasts longer. */
  async extend(connection: Connection): Promise<void> {
    const { id } = connection.caller;
    if (this.#present.get(id)?.has(connection)) await this.#publish([id]);
  }

  leave(connection: Connection): Promise<void> {
    const { id } = connection.caller;
    const own = this.#present.get(id);
    own?.delete(connection);
    if (own?.size === 0) this.#present.delete(id);
    if (this.#present.size === 0) {
      // An empty node lapses, and the sweep then finishes whatever it left undone.
      clearInterval(this.#heartbeat);
      this.#heartbeat = undefined;
    }
    return this.#publish([id]);
  }

  /** Shows that this node is alive, and tries again what has failed. Never throws. */
  async beat(): Promise<void> {
    try {
      await this.#save([]);
      const overdue = [...this.#overdue];
      this.#overdue.clear();
      if (overdue.length > 0) await this.#publish(overdue);
    } catch (error) {
      this.#services.logger.warn({ err: error }, 'could not renew presence');
    }
  }

  #publish(memberIds: string[]): Promise<void> {
    const published = this.#save(memberIds).then(() => this.#record(memberIds));
    return this.#orLater(memberIds, published);
  }

  async #orLater(memberIds: readonly string[], attempt: Promise<void>): Promise<void> {
    await attempt.catch((error: unknown) => {
      for (const id of memberIds) this.#overdue.add(id);
      throw error;
    });
  }

  async #saveLeases(changedIds: readonly string[]): Promise<void> {
    const { db } = this.#services;
    if (!this.#nodeId || !(await renewNode(db, this.#nodeId))) {
      this.#nodeId = await enrolNode(db);
      for (const id of this.#present.keys()) this.#overdue.add(id);
    }
    const leases = changedIds.map((id) => this.#leaseOf(id));
    await saveLeases(db, this.#nodeId, leases);
  }

  /** The lease of someone who has left goes last, so that a crash before then leaves it for the sweep. */
  async #recordInLog(memberIds: readonly string[]): Promise<void> {
    await Promise.all(memberIds.map((id) => recordPresence(this.#services, id)));
    const departed = memberIds.filter((id) => !this.#present.has(id));
    if (this.#nodeId) await dropEndedLeases(this.#services.db, this.#nodeId, departed);
  }

  #leaseOf(memberId: string): Lease {
    const own = [...(this.#present.get(memberId) ?? [])];
    const expiries = own.map(([{ caller }]) => caller.expiresAt.toISOString());
    return {
      memberId,
      connectedUntil: expiries.sort().at(-1) ?? null,
      inForeground: own.some(([, inForeground]) => inForeground),
    };
  }
}
