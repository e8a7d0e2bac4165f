import { handle, type Recorded } from '../domain/events.ts';
import { SECOND } from '../platform/clock.ts';
import { keepRunning, pause, type Stoppable } from '../platform/concurrency/background.ts';
import { KeyedMutex } from '../platform/concurrency/keyed-mutex.ts';
import { isOutage } from '../platform/errors.ts';
import type { Services } from '../services.ts';
import type { Delivery, EventSchemas, Hub, HubContext } from './hub.ts';

export interface OpenHub {
  readonly hub: Hub;
  readonly context: HubContext<EventSchemas>;
}

/** Past this many events that have yet to be sent, the feed stops reading the log. */
const MOST_UNSENT = 5000;
const RETRY_MS = SECOND / 2;

/** Tries again after an outage, so that nothing is lost. */
async function prepare({ hub, context }: OpenHub, event: Recorded, signal: AbortSignal): Promise<Delivery[]> {
  const { logger } = context.services;
  while (!signal.aborted) {
    try {
      return (await Promise.all(handle([hub.on ?? {}], event, context))).flat();
    } catch (error) {
      if (!isOutage(error)) {
        logger.error({ err: error }, 'could not prepare a live update');
        break;
      }
      await pause(RETRY_MS, signal);
    }
  }
  return [];
}

/** Feeds this node's sockets from the log. An event waits only for the earlier ones that it must not overtake. */
export function feedHubs({ core, logger }: Services, hubs: readonly OpenHub[]): Stoppable {
  const order = new KeyedMutex();
  const unsent = new Set<Promise<void>>();
  let position = core.position;

  function send(open: OpenHub, event: Recorded, signal: AbortSignal): void {
    const prepared = prepare(open, event, signal);
    const sent = order
      .run(`${open.hub.paths[0]} ${open.hub.orderedWithin?.(event) ?? ''}`, async () => {
        for (const deliver of await prepared) deliver();
      })
      .catch((error: unknown) => logger.error({ err: error }, 'could not send a live update'))
      .finally(() => unsent.delete(sent));
    unsent.add(sent);
  }

  const following = keepRunning('feeding the hubs', logger, async (signal) => {
    for await (const events of core.follow(position, signal)) {
      for (const event of events) {
        const isNews = !event.metadata.importedAt;
        for (const open of hubs) if (isNews && open.hub.on?.[event.type]) send(open, event, signal);
        position = event.position;
      }
      if (unsent.size > MOST_UNSENT) await Promise.all(unsent);
    }
  });
  return {
    async stop(): Promise<void> {
      await following.stop();
      await Promise.all(unsent);
    },
  };
}
