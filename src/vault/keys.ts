import { LRUCache } from 'lru-cache';
import { notFound } from '../domain/refusal.ts';
import { type KeyName, memberKey } from '../domain/schema.ts';
import { MINUTE } from '../platform/clock.ts';
import { batched } from '../platform/concurrency/batched.ts';
import { decrypt, encrypt, newKey } from '../platform/crypto/cipher.ts';
import type { Keyring } from '../platform/crypto/keyring.ts';
import { type Queryable, sql } from '../platform/postgres/database.ts';
import { masterKeyIndex } from './master-key.ts';

interface KeyRow {
  readonly id: string;
  readonly owner_id: string;
  readonly wrapped: Buffer | null;
}

/** A new key, with its owner's unless it is a member's own. */
type Candidate = KeyName & { readonly key: Buffer; readonly ownersKey?: Buffer };

/** The keys of members and items. An item's key is wrapped by its owner's, and that one by the master key. */
export class Keys {
  readonly #db: Queryable;
  readonly #keyring: Keyring;
  // Short-lived, because another process may destroy a key.
  readonly #recent = new LRUCache<string, Buffer>({ max: 20_000, ttl: MINUTE });
  readonly #insert = batched((candidates: Candidate[]) => this.#insertIfAbsent(candidates));

  constructor(db: Queryable, keyring: Keyring) {
    this.#db = db;
    this.#keyring = keyring;
  }

  /** The key to seal with: made and committed if there is none yet. A destroyed key is never made again. */
  async obtain(name: KeyName): Promise<Buffer> {
    const known = this.#recent.get(name.id);
    if (known) return known;
    const ownersKey = name.id === name.ownerId ? undefined : await this.obtain(memberKey(name.ownerId));
    const stored = await this.#insert({ ...name, key: newKey(), ownersKey });
    if (!stored) throw notFound('Item');
    return this.#unwrap(name.id, stored, ownersKey);
  }

  /** The keys to open with. Destroyed ones are left out; one that the vault never had is an error. */
  async read(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const keys = new Map<string, Buffer>();
    const missing = new Set<string>();
    for (const id of ids) {
      const known = this.#recent.get(id);
      if (known) keys.set(id, known);
      else missing.add(id);
    }
    if (missing.size === 0) return keys;

    const rows = await this.#db.query<KeyRow>(sql`select * from vault_keys where id = any(${[...missing]})`);
    const living = rows.filter((row): row is KeyRow & { wrapped: Buffer } => row.wrapped !== null);
    const owners = await this.read(
      living.filter((row) => row.id !== row.owner_id).map((row) => row.owner_id),
    );
    for (const { id, owner_id, wrapped } of living) {
      const ownersKey = owners.get(owner_id);
      if (id === owner_id || ownersKey)
        keys.set(id, this.#unwrap(id, wrapped, id === owner_id ? undefined : ownersKey));
    }
    for (const { id } of rows) missing.delete(id);
    if (missing.size > 0) throw new Error(`The vault has neither key nor tombstone for ${[...missing][0]}.`);
    return keys;
  }

  /** Replaces keys with tombstones. A member's key takes those of their items with it. */
  async destroy(tx: Queryable, ids: readonly string[]): Promise<void> {
    const destroyed = await tx.query<{ id: string }>(sql`
      update vault_keys set wrapped = null
      where wrapped is not null and id in (
        select unnest(${ids}::uuid[]) union select id from vault_keys where owner_id = any(${ids}))
      returning id`);
    for (const { id } of destroyed) this.#recent.delete(id);
  }

  async destroyedAmong(ids: readonly string[]): Promise<string[]> {
    const rows = await this.#db.query<{ id: string }>(
      sql`select id from vault_keys where id = any(${ids}) and wrapped is null`,
    );
    return rows.map(({ id }) => id);
  }

  #unwrap(id: string, wrapped: Buffer, ownersKey: Buffer | undefined): Buffer {
    const key = ownersKey ? decrypt(ownersKey, wrapped, id) : this.#keyring.decrypt(wrapped, id);
    this.#recent.set(id, key);
    return key;
  }

  async #insertIfAbsent(candidates: Candidate[]): Promise<(Buffer | null | undefined)[]> {
    const masterKeys = this.#keyring.candidates;
    const offered = candidates.map(({ id, ownerId, key, ownersKey }) => ({
      id,
      ownerId,
      wrapped: masterKeys.map((masterKey) => encrypt(ownersKey ?? masterKey, key, id).toString('hex')),
    }));
    // The update changes nothing; it makes the statement return a row that was there first.
    const rows = await this.#db.query<KeyRow>(sql`
      insert into vault_keys (id, owner_id, wrapped)
      select distinct on (id) id, "ownerId", decode(wrapped[${masterKeyIndex(masterKeys)}], 'hex')
      from json_to_recordset(${JSON.stringify(offered)}) as (id uuid, "ownerId" uuid, wrapped text[])
      on conflict (id) do update set wrapped = vault_keys.wrapped
      returning *`);
    const stored = new Map(rows.map(({ id, wrapped }) => [id, wrapped]));
    return candidates.map(({ id }) => stored.get(id));
  }
}
