import type { Metrics } from '../platform/metrics.ts';
import type { EventStore } from './store.ts';

/** Has a log's appends measured. It stays the same object, since a bulk import asks what kind it is. */
export function timed(store: EventStore, { appends }: Metrics): EventStore {
  const append = store.append.bind(store);
  store.append = (...request) => {
    const finish = appends.startTimer();
    return append(...request).finally(finish);
  };
  return store;
}
