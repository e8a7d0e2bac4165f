import type { Recorded } from '../../domain/events.ts';
import { decode, keyIdsOf, withoutPersonalFields } from '../../eventstore/codec.ts';
import { checkedIdentity, requireMasterKey } from '../../eventstore/identity.ts';
import { percentScanned, scan } from '../../eventstore/scan.ts';
import { type Position, type ReadableLog, START, type StoredRecord } from '../../eventstore/store.ts';
import { type PublicPositions, publicPositions } from '../../operations/backups/positions.ts';
import { OperatorError } from '../../platform/errors.ts';
import type { Stores } from '../../stores.ts';
import { Keys } from '../../vault/keys.ts';
import type { ShowStage } from '../progress.ts';
import { type Filters, passes } from './filters.ts';

/** An event as analysts get it. The position is text, because it may be too long for a JSON number. */
export type ExportedEvent = Omit<Recorded, 'position'> & {
  readonly position: string;
  /** `keyId` is the member or item whose erasure takes the event's personal fields along. */
  readonly metadata: { readonly keyId?: string };
};

export interface Batch {
  readonly events: ExportedEvent[];
  /** All that was read to find them. */
  readonly records: readonly StoredRecord[];
}

export interface Selection extends Filters {
  readonly follow?: boolean;
  /** Every record is wanted, so one stream cannot be read directly. */
  readonly readsAll?: boolean;
}

async function* oneStream(store: ReadableLog, name: string, after: Position): AsyncGenerator<StoredRecord[]> {
  yield (await store.readStream(name)).filter(({ position }) => position > after);
}

async function* records(
  store: ReadableLog,
  { after = START, follow, readsAll, stream = [] }: Selection,
  signal: AbortSignal,
  show?: ShowStage,
): AsyncGenerator<StoredRecord[]> {
  const head = await store.head();
  if (follow) return yield* store.follow(after, signal);
  const [name, ...others] = stream;
  if (!readsAll && name && others.length === 0 && !name.endsWith('*'))
    return yield* oneStream(store, name, after);
  for await (const batch of scan(store, after, head)) {
    signal.throwIfAborted();
    yield batch;
    show?.({ stage: 'events', percent: percentScanned(batch.at(-1)?.position ?? head, after, head) });
  }
}

function resumePoint(positions: PublicPositions, shown: bigint, head: Position): Position {
  const after = positions.read(shown);
  if (after === undefined) {
    const kept = positions.show(positions.lastKept);
    throw new OperatorError(
      `Position ${shown} is from history that a restore has replaced. ` +
        `Drop what you have exported after position ${kept}, and go on with --after ${kept}.`,
    );
  }
  if (after <= head) return after;
  throw new OperatorError(
    `The log ends at position ${positions.show(head)}, before ${shown}. A position holds only in the store that it came from.`,
  );
}

/** The chosen events in log order, in batches that may be empty. */
export async function* selectBatches(
  { db, store, vault }: Stores,
  selection: Selection,
  signal: AbortSignal,
  show?: ShowStage,
): AsyncGenerator<Batch> {
  const { since = -Infinity, until = Infinity, personal } = selection;
  if (since >= until) throw new OperatorError('--since must be earlier than --until.');
  const identity = await checkedIdentity(store, db);
  if (!identity)
    console.error('kith: The log is empty. If it should not be, check DATA_DIR and DATABASE_URL.');
  else if (personal) requireMasterKey(vault, identity);

  const positions = await publicPositions(db);
  const after = resumePoint(positions, selection.after ?? START, await store.head());
  for await (const batch of records(store, { ...selection, after }, signal, show)) {
    // Keys are read anew for each batch: a remembered one may have been destroyed since.
    const keys = personal ? new Keys(db, vault.keyring) : withoutPersonalFields;
    const chosen = batch.filter((record) => passes(record, selection));
    const events = (await decode(chosen, keys)).map((event, index) => {
      const [keyId] = keyIdsOf(chosen.slice(index, index + 1));
      const metadata = keyId ? { ...event.metadata, keyId } : event.metadata;
      return { ...event, position: positions.show(event.position), metadata };
    });
    yield { events, records: batch };
  }
}

export async function* selectEvents(
  ...request: Parameters<typeof selectBatches>
): AsyncGenerator<ExportedEvent[]> {
  for await (const { events } of selectBatches(...request)) yield events;
}
