import { EventStoreDBClient } from '@eventstore/db-client';
import { addressOf, issueCertificates } from './certificates.ts';
import { startDoubleNodes } from './cluster.ts';
import { startRealNodes } from './real.ts';

export { binaryEvent, jsonEvent } from '@eventstore/db-client';
export { ADMIN, ORDINARY_USER } from './certificates.ts';
export { startDouble } from './double.ts';

export const PROGRAM = process.env.EVENTSTORE_TEST_PROGRAM;
/** For the titles of tests. */
export const SERVER_KIND = PROGRAM ? 'a real server' : 'the double';

export function sayWhichEventStoreDb() {
  console.log(
    PROGRAM
      ? `EventStoreDB: real nodes of ${PROGRAM}`
      : 'EventStoreDB: the double. Set EVENTSTORE_TEST_PROGRAM to run on a real server.',
  );
}

/**
 * Real nodes if EVENTSTORE_TEST_PROGRAM names a server, and doubles if not. Each node can `goDown`, `comeBack`,
 * `stall`, `resume`, `resign` and `copyData`.
 */
export async function startEventStoreDb({ size = 1, secure = false, inMemory = false } = {}) {
  const options = { inMemory, certificates: secure ? await issueCertificates() : undefined };
  const { nodes, leader, stop } = await (PROGRAM
    ? startRealNodes(PROGRAM, size, options)
    : startDoubleNodes(size, options));
  const urlFor = (login) => addressOf(nodes, options.certificates, login);
  let otherClient;
  return {
    url: urlFor(),
    urlFor,
    nodes,
    leader,
    /** The stock client, for acting as another application or as an operator. */
    otherApplication() {
      otherClient ??= EventStoreDBClient.connectionString(urlFor());
      return otherClient;
    },
    async stop() {
      await otherClient?.dispose();
      await stop();
    },
  };
}
