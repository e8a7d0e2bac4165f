import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';

const GUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const MAX_APPEND_BYTES = 1024 * 1024;
const RECORD_OVERHEAD = 97;
const SOFT_DELETED = 2 ** 63;
const TOMBSTONE = '$streamDeleted';
const APPENDS_BETWEEN_SYSTEM_EVENTS = 3;

const sizeOf = ({ type, data, metadata }) => data.length + metadata.length + type.length * 2;

/** What the server stores, and its rules for appending. Emits `grew`. */
export class Log extends EventEmitter {
  all = [];
  streams = new Map();
  maxAppendBytes = MAX_APPEND_BYTES;
  #indexes = new Map();
  // Past what a double can hold exactly, so that a position that went through a Number is invalid.
  #offset = 2n ** 53n + 1n;
  #appends = 0;

  constructor() {
    super();
    this.setMaxListeners(0);
    this.addSystemEvents(2);
  }

  /** `expected` is a revision, -1 for no stream, or 'any'. */
  append(stream, expected, events) {
    if (!events.every(({ id }) => GUID.test(id))) return { outcome: 'invalid' };
    const bytes = events.reduce((sum, event) => sum + sizeOf(event), 0);
    if (bytes > this.maxAppendBytes) return { outcome: 'too large', limit: this.maxAppendBytes };

    if (this.isHardDeleted(stream)) return { outcome: 'deleted' };
    const stored = this.streams.get(stream) ?? [];
    const current = stored.length - 1;
    const isSoftDeleted = this.#settingsOf(stream).$tb === SOFT_DELETED;
    if (expected !== 'any' && expected !== current && !(isSoftDeleted && expected === -1)) {
      const isRepeat = events.every(({ id }, index) => stored[expected + 1 + index]?.id === id);
      // A server need not say where a repeated append lies, so this one never does.
      return isRepeat
        ? { outcome: 'done', current: expected + events.length }
        : { outcome: 'wrong', current };
    }
    const position = this.#write(stream, events);
    if (isSoftDeleted) this.#writeOwn(`$$${stream}`, '$metadata', { $tb: current + 1 });
    if (++this.#appends % APPENDS_BETWEEN_SYSTEM_EVENTS === 0) this.addSystemEvents(1);
    return { outcome: 'done', current: current + events.length, position };
  }

  softDelete(stream) {
    this.#writeOwn(`$$${stream}`, '$metadata', { $tb: SOFT_DELETED });
  }

  hardDelete(stream) {
    this.#writeOwn(stream, TOMBSTONE, {});
  }

  isHardDeleted(stream) {
    return this.streams.get(stream)?.at(-1)?.type === TOMBSTONE;
  }

  /** The first revision that a read of the stream gives. `all` keeps the earlier ones, as before a scavenge. */
  firstKept(stream) {
    const { $tb = 0, $maxCount = Number.POSITIVE_INFINITY } = this.#settingsOf(stream);
    return Math.max($tb, (this.streams.get(stream)?.length ?? 0) - $maxCount);
  }

  /** As if an older copy had been put back and started, which writes a record of its own. */
  cutTo(length) {
    for (const { stream, commit, prepare } of this.all.splice(length)) {
      this.streams.get(stream).pop();
      this.#indexes.delete(`${commit}/${prepare}`);
    }
    this.#offset = this.all.at(-1).commit;
    this.addSystemEvents(1);
  }

  #settingsOf(stream) {
    const last = this.streams.get(`$$${stream}`)?.at(-1);
    return last ? JSON.parse(Buffer.from(last.data)) : {};
  }

  #writeOwn(stream, type, json) {
    const data = Buffer.from(JSON.stringify(json));
    this.#write(stream, [
      { id: randomUUID(), type, contentType: 'application/json', data, metadata: Buffer.of() },
    ]);
  }

  /** By turns: bytes that are not JSON, JSON on an ordinary stream's metadata, and an ordinary type. */
  addSystemEvents(count) {
    const kinds = [
      ['$ce-thing', '$>', 'application/octet-stream', '0@thing-1'],
      ['$$thing-1', '$metadata', 'application/json', '{"$cacheControl":9}'],
      ['$connectors', 'ConnectorStarted', 'application/json', '{}'],
    ];
    for (let added = 0; added < count; added++) {
      const [stream, type, contentType, text] = kinds[this.all.length % kinds.length];
      const event = { id: randomUUID(), type, contentType, data: Buffer.from(text), metadata: Buffer.of() };
      this.#write(stream, [event]);
    }
  }

  /** Where in `all` a position lies. Nothing, if no event is there. */
  indexOf(commit, prepare) {
    return this.#indexes.get(`${commit}/${prepare}`);
  }

  /** The events of one append share a commit position, so both halves are needed to tell them apart. */
  #write(stream, events) {
    if (!this.streams.has(stream)) this.streams.set(stream, []);
    const stored = this.streams.get(stream);
    const prepares = events.map((event) => {
      this.#offset += BigInt(sizeOf(event) + RECORD_OVERHEAD);
      return this.#offset;
    });
    this.#offset += BigInt(RECORD_OVERHEAD);
    const commit = this.#offset;
    for (const [index, event] of events.entries()) {
      const recorded = { ...event, stream, revision: stored.length, commit, prepare: prepares[index] };
      this.#indexes.set(`${commit}/${recorded.prepare}`, this.all.length);
      this.all.push(recorded);
      stored.push(recorded);
    }
    this.emit('grew');
    return { commit, prepare: prepares.at(-1) };
  }
}
