import type { Stoppable } from '../../platform/background.ts';
import type { Services } from '../command.ts';

export async function followSettings(_services: Services): Promise<Stoppable> {
  return { stop: async () => undefined };
}
