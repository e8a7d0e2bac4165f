import { EventStoreDbStore } from '../../src/eventstore/eventstoredb/index.ts';
import { SERVER_KIND, startEventStoreDb } from '../support/eventstoredb/index.ts';
import { silentLogger } from '../support/postgres.ts';
import { keepsTheStoreContract } from './contract.ts';

const liveUrl = process.env.EVENTSTORE_TEST_URL;

describe(`the log in EventStoreDB (${liveUrl ? 'a live server' : SERVER_KIND})`, () => {
  let server;

  before(async () => {
    if (!liveUrl) server = await startEventStoreDb();
  });

  keepsTheStoreContract(() => new EventStoreDbStore(liveUrl || server.url, silentLogger));

  after(() => server?.stop());
});
