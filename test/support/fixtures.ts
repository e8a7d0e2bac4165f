import { sayWhichEventStoreDb } from './eventstoredb/index.ts';
import { cleanUp, shareWithWorkers } from './postgres.ts';
import { shareS3, stopS3 } from './s3.ts';

export const mochaGlobalSetup = [shareS3, shareWithWorkers, sayWhichEventStoreDb];
export const mochaGlobalTeardown = [stopS3, cleanUp];
