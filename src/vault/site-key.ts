import { createHmac } from 'node:crypto';
import { derivedId } from '../domain/ids.ts';
import { memberKey } from '../domain/schema.ts';
import type { Vault } from './vault.ts';

/** A random key that is kept as a member's is. It outlasts a rotation, and no master key alone gives it. */
export const SITE_KEY_ID: string = derivedId('site key');

/** For what leaves the service and must stay the same for ever. Start the parts with their purpose. */
export async function signForGood({ keys }: Vault, ...parts: readonly (string | number)[]): Promise<string> {
  const key = await keys.obtain(memberKey(SITE_KEY_ID));
  return createHmac('sha256', key).update(parts.join('\n')).digest('base64url');
}
