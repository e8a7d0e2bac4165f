import { cleanUp, shareWithWorkers } from './postgres.ts';

export const mochaGlobalSetup = shareWithWorkers;
export const mochaGlobalTeardown = cleanUp;
