import { createHash } from 'node:crypto';

/** One SHA-256 over the name, size and bytes of every entry, so that none can change, move or go unseen. */
export class Checksum {
  readonly #hash = createHash('sha256');

  async *over(name: string, size: number, chunks: AsyncIterable<Buffer> | Buffer[]): AsyncGenerator<Buffer> {
    this.#hash.update(`${name}\n${size}\n`);
    for await (const chunk of chunks) {
      this.#hash.update(chunk);
      yield chunk;
    }
  }

  get soFar(): string {
    return this.#hash.copy().digest('hex');
  }
}
