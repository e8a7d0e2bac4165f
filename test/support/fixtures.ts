import { cleanUp } from './postgres.ts';

export const mochaHooks = { afterAll: cleanUp };
