import { v5, v7 } from 'uuid';

const KITH_NAMESPACE = Buffer.from('6b6974687d1c4f0e9a3b52c8e41f7a60', 'hex');

/** Ordered by time, which keeps inserts at the end of an index. */
export function newId(): string {
  return v7();
}

/** The same parts always give the same id, so that work done twice has one effect. */
export function derivedId(...parts: readonly (string | number)[]): string {
  return v5(Buffer.from(parts.join('\n')), KITH_NAMESPACE);
}
