import { EventStoreDbStore } from '../../src/eventstore/eventstoredb/index.ts';
import { startEventStoreDb } from '../support/eventstoredb/index.ts';
import { silentLogger } from '../support/postgres.ts';
import { keepsTheStoreContract } from './contract.ts';

const liveUrl = process.env.EVENTSTORE_TEST_URL;

describe(`the log in EventStoreDB (${liveUrl ? 'a live server' : 'the double'})`, () => {
  let double;

  before(async () => {
    if (!liveUrl) double = await startEventStoreDb();
  });

  keepsTheStoreContract(() => new EventStoreDbStore(liveUrl || double.url, silentLogger));

  after(() => double?.stop());
});
