import { createHmac } from 'node:crypto';
import { memoize } from '../memoize.ts';
import { decrypt, deriveKey, encrypt, KEY_BYTES } from './cipher.ts';

const FORMER_KEYS = 'former master keys';

/** Tells whether a key is the right one, and nothing about the key. */
export const proofOf: (masterKey: Buffer) => Buffer = memoize((masterKey: Buffer) =>
  createHmac('sha256', deriveKey(masterKey, 'vault digests')).update('proof of the master key').digest(),
);

/** What people call a key by. */
export const keyId = (proof: Buffer): string => proof.toString('hex', 0, 4);

export function sealFormerKeys(masterKey: Buffer, former: readonly Buffer[]): Buffer {
  return encrypt(masterKey, Buffer.concat(former), FORMER_KEYS);
}

export function openFormerKeys(masterKey: Buffer, sealed: Buffer | null): Buffer[] {
  const bytes = sealed ? decrypt(masterKey, sealed, FORMER_KEYS) : Buffer.alloc(0);
  return Array.from({ length: bytes.length / KEY_BYTES }, (_, index) =>
    bytes.subarray(index * KEY_BYTES, (index + 1) * KEY_BYTES),
  );
}

/** The master key, those before it, and during a rotation the next. It changes while the process runs. */
export class Keyring {
  #current: Buffer;
  #former: readonly Buffer[] = [];
  #next: Buffer | undefined;

  constructor(masterKey: Buffer) {
    this.#current = masterKey;
  }

  get current(): Buffer {
    return this.#current;
  }

  /** Oldest first. */
  get former(): readonly Buffer[] {
    return this.#former;
  }

  /** For what must stay the same through every rotation, and is no secret on its own. */
  get first(): Buffer {
    return this.#former[0] ?? this.#current;
  }

  /** The keys of which one is the master key at this instant: a rotation may have committed unnoticed. */
  get candidates(): Buffer[] {
    return this.#next ? [this.#current, this.#next] : [this.#current];
  }

  expect(next: Buffer): void {
    if (!next.equals(this.#current)) this.#next = next;
  }

  adopt(current: Buffer, former: readonly Buffer[]): void {
    this.#current = current;
    this.#former = former;
    if (this.#next?.equals(current)) this.#next = undefined;
  }

  /** Tries each key, since a row may have been read just before or after a rotation. */
  decrypt(sealed: Buffer, context: string): Buffer {
    for (const key of [...this.candidates, ...this.#former.slice(-1)]) {
      try {
        return decrypt(key, sealed, context);
      } catch {}
    }
    throw new Error(`The master key is unable to authenticate the key ${context}.`);
  }
}
