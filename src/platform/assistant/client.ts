import { Unavailable } from '../errors.ts';
import { memoize } from '../memoize.ts';
import type { Settings } from '../settings.ts';
import type { Model } from './model.ts';

/** Throws `Unavailable` without an address: the client would otherwise send members' text to its maker's. */
export const requireModel: (settings: Settings) => Model = memoize(
  ({ AI_BASE_URL, AI_MODEL, AI_API_KEY }: Settings) => {
    if (AI_BASE_URL && AI_MODEL) {
      const model = import('./connect.ts').then(({ connect }) => connect(AI_BASE_URL, AI_MODEL, AI_API_KEY));
      return async (prompt) => (await model)(prompt);
    }
    const missing = [!AI_BASE_URL && 'AI_BASE_URL', !AI_MODEL && 'AI_MODEL'].filter(Boolean);
    throw new Unavailable(`The assistant is not set up: it needs ${missing.join(' and ')}.`);
  },
);
