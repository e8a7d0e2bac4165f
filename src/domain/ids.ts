import { v5 } from 'uuid';

const KITH_NAMESPACE = Buffer.from('6b6974687d1c4f0e9a3b52c8e41f7a60', 'hex');

/** The same parts always give the same id, so that work done twice has one effect. */
export function derivedId(...parts: readonly (string | number)[]): string {
  return v5(Buffer.from(parts.join('\n')), KITH_NAMESPACE);
}
