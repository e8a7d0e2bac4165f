import * as Acts from '../../domain/admin/acts.ts';
import { encode } from '../../eventstore/codec.ts';
import { NO_STREAM } from '../../eventstore/store.ts';
import { derivedId } from '../../platform/ids.ts';
import type { AnyCommand, Services } from '../command.ts';

type Actor = Pick<AnyCommand, 'origin' | 'now'> & { readonly services: Pick<Services, 'store' | 'vault'> };

/** Not through `execute`, which refuses while the read models are halted: a likely time to want a backup. */
export async function recordAct(
  { services, origin, now }: Actor,
  act: Acts.Act,
  subject?: string,
): Promise<void> {
  const id = derivedId(origin.commandId, act);
  const record = await encode(
    { type: 'StaffActed', data: { act, subject } },
    { id, time: now, origin },
    services.vault.keys,
  );
  await services.store.append(Acts.streamName(id), NO_STREAM, [record]);
}
