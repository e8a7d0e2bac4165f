import { randomUUID } from 'node:crypto';
import shared from '@eventstore/db-client/generated/shared_pb.js';
import { z } from 'zod';
import { AppendTooLarge, MAX_APPEND_BYTES, type NewRecord, NO_STREAM, type Position } from '../store.ts';
import { appending, proposed } from './client.ts';
import { denied, NotLeader, TimedOut } from './failures.ts';
import { positionOf } from './records.ts';
import type { Server } from './server.ts';

/** The answer to a repeat may have no position. */
export type Written =
  | { readonly outcome: 'stored'; readonly position: Position | undefined }
  | { readonly outcome: 'elsewhere'; readonly revision: number }
  | { readonly outcome: 'deleted' };

const guid = z.guid();

/** One append. It is safe to repeat: the server takes the same ids at the same revision as done. */
export async function write(
  server: Server,
  stream: string,
  expected: number,
  records: readonly NewRecord[],
): Promise<Written> {
  const bad = records.find(({ id }) => !guid.safeParse(id).success);
  if (bad) throw new TypeError(`The event id "${bad.id}" is not a GUID.`);
  const messages = records.map(proposed);
  const bytes = messages.reduce(
    (sum, each) => sum + each.getData().length + each.getCustomMetadata().length,
    0,
  );
  if (bytes > MAX_APPEND_BYTES) throw new AppendTooLarge(stream);

  return server.run(async (connection) => {
    const answer = await connection.append(appending(randomUUID(), stream, expected, messages));
    const error = answer.getError();
    if (!error) {
      const position = answer.getSuccess()?.getPosition();
      return { outcome: 'stored', position: position && positionOf(position) };
    }
    const details = error.getDetails();
    switch (details?.getTypeName().split('.').at(-1)) {
      case 'WrongExpectedVersion': {
        const wrong = shared.WrongExpectedVersion.deserializeBinary(details.getValue_asU8());
        const revision = wrong.hasCurrentStreamRevision()
          ? Number(wrong.getCurrentStreamRevision())
          : NO_STREAM;
        return { outcome: 'elsewhere', revision };
      }
      case 'StreamDeleted':
        return { outcome: 'deleted' };
      case 'MaximumAppendSizeExceeded':
        throw new AppendTooLarge(stream);
      case 'AccessDenied':
        throw denied(server.address);
      case 'Timeout':
        throw new TimedOut();
      case 'BadRequest':
        throw new Error(`EventStoreDB refused an append to ${stream}: ${error.getMessage()}`);
      default:
        // The node is not ready or knows of no leader, which it says in words only.
        connection.close(new NotLeader());
        throw connection.closed.reason;
    }
  });
}
