import { LRUCache } from 'lru-cache';
import type { Logger } from '../../platform/logger.ts';
import type { StoredRecord } from '../store.ts';
import { ofAllWith, ofStream } from './client.ts';
import { StreamDeleted } from './failures.ts';
import { jsonObjectIn, revisionOf, type ServerEvent, toRecords } from './records.ts';
import type { Server } from './server.ts';

/** The settings of a stream by which the server forgets its events. A soft delete sets the first. */
const LIMITS = ['$tb', '$maxAge', '$maxCount'];

export function limitsIn(metadataEvent: ServerEvent | undefined): string[] {
  const settings = metadataEvent && jsonObjectIn(metadataEvent.getData_asU8());
  return LIMITS.filter((name) => settings?.[name]);
}

/**
 * Reads single streams. Kith deletes none, but an operator can. The read models would still show what was in
 * it, so its events are then fetched from `$all`, where they stay until the server is scavenged.
 */
export class Streams {
  readonly #server: Server;
  readonly #logger: Logger;
  readonly #reported = new LRUCache<string, true>({ max: 1000 });

  constructor(server: Server, logger: Logger) {
    this.#server = server;
    this.#logger = logger;
  }

  async read(stream: string, fromRevision: number): Promise<StoredRecord[]> {
    const events = await this.#unlessForgotten(stream, fromRevision);
    if (events) return toRecords(events);
    return (await this.#recover(stream)).filter(({ revision }) => revision >= fromRevision);
  }

  async last(stream: string): Promise<StoredRecord | undefined> {
    const events = await this.#unlessForgotten(stream, 'last');
    if (!events) return (await this.#recover(stream)).at(-1);
    if (events.length === 0) return undefined;
    return toRecords(events)[0] ?? (await this.read(stream, 0)).at(-1);
  }

  async #unlessForgotten(stream: string, from: number | 'last'): Promise<ServerEvent[] | undefined> {
    try {
      const events = await this.#server.read(ofStream(stream, from));
      const [first] = events;
      if (first) return from === 'last' || revisionOf(first) === from ? events : undefined;
      // Only its settings tell a stream that was soft-deleted from one that never was.
      const [settings] = await this.#server.read(ofStream(`$$${stream}`, 'last'));
      return limitsIn(settings).length > 0 ? undefined : events;
    } catch (error) {
      if (error instanceof StreamDeleted) return undefined;
      throw error;
    }
  }

  async #recover(stream: string): Promise<StoredRecord[]> {
    const found = toRecords(await this.#server.read(ofAllWith('stream', [stream]))).filter(
      (record) => record.stream === stream,
    );
    if (!this.#reported.has(stream)) {
      this.#reported.set(stream, true);
      const remedy =
        found[0]?.revision === 0
          ? 'Kith reads it from $all instead.'
          : 'Its events have been scavenged. To take what they held off show, run "kith projections rebuild --all".';
      this.#logger.warn(
        { stream },
        `The stream ${stream} was deleted or cut short in EventStoreDB. ${remedy}`,
      );
    }
    return found;
  }
}
