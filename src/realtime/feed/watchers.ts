import type { Connection } from '../signalr/connection.ts';

/** Which of this node's connections have which posts on screen. */
export class Watchers {
  readonly #byPost = new Map<string, Set<Connection>>();
  readonly #byConnection = new WeakMap<Connection, readonly string[]>();

  set(connection: Connection, postIds: readonly string[]): void {
    for (const postId of this.#byConnection.get(connection) ?? []) {
      const others = this.#byPost.get(postId);
      if (others?.delete(connection) && others.size === 0) this.#byPost.delete(postId);
    }
    this.#byConnection.set(connection, postIds);
    for (const postId of postIds)
      this.#byPost.set(postId, (this.#byPost.get(postId) ?? new Set<Connection>()).add(connection));
  }

  has(postId: string): boolean {
    return this.#byPost.has(postId);
  }

  of(postId: string): Connection[] {
    return [...(this.#byPost.get(postId) ?? [])];
  }
}
