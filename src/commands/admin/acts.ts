import * as Acts from '../../domain/admin/acts.ts';
import { derivedId } from '../../domain/ids.ts';
import { encode } from '../../eventstore/codec.ts';
import { NO_STREAM, WRITABLE_LOG } from '../../eventstore/store.ts';
import type { Services } from '../../services.ts';
import type { AnyCommand } from '../engine/command.ts';

type Actor = Pick<AnyCommand, 'origin' | 'now'> & {
  readonly services: Pick<Services, typeof WRITABLE_LOG | 'vault'>;
};

/** Not through `execute`, which refuses while the read models are halted: a likely time to want a backup. */
export async function recordAct({ services, origin, now }: Actor, act: Acts.Event): Promise<void> {
  const id = derivedId(origin.commandId, act.type);
  const record = await encode(act, { id, time: now, origin }, services.vault.keys);
  await services[WRITABLE_LOG].append(Acts.streamName(id), NO_STREAM, [record]);
}
