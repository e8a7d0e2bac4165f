import { type KithClient, KithError } from 'kith/client';
import { useState } from 'preact/hooks';
import { isPassing } from './errors.ts';
import { kith } from './session.ts';

/** The client's writes, each with an `Idempotency-Key`. */
export type Writes = Pick<KithClient, 'POST' | 'PUT' | 'DELETE'>;

export interface Action {
  readonly isBusy: boolean;
  /** Does nothing while an earlier run is under way. Rejects as `work` does. */
  run(work: (api: Writes) => unknown): Promise<void>;
}

// crypto.randomUUID is missing from pages served over plain HTTP.
export const randomKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** The writes are numbered, so that each has the same key as its twin in an earlier try. */
function writesUnder(key: string): Writes {
  let count = 0;
  const keyed = (method: keyof Writes) => (path: string, init?: object) =>
    Reflect.apply(kith[method], kith, [
      path,
      { ...init, headers: { 'Idempotency-Key': `${key}.${count++}` } },
    ]);
  return { POST: keyed('POST'), PUT: keyed('PUT'), DELETE: keyed('DELETE') };
}

/**
 * Something that a person does once, however often they press, and whichever answer is lost on the way.
 * With a draft, that holds across a reload too.
 */
export function useAction(draftKey?: string): Action {
  const [isBusy, setBusy] = useState(false);
  const keptAs = draftKey && `${draftKey}Idempotency-Key`;
  const [attempt] = useState(() => ({
    key: (keptAs && sessionStorage.getItem(keptAs)) || randomKey(),
    isRunning: false,
  }));

  function settle(): void {
    attempt.key = randomKey();
    if (keptAs) sessionStorage.removeItem(keptAs);
  }

  async function run(work: (api: Writes) => unknown): Promise<void> {
    if (attempt.isRunning) return;
    attempt.isRunning = true;
    setBusy(true);
    if (keptAs) sessionStorage.setItem(keptAs, attempt.key);
    try {
      await work(writesUnder(attempt.key));
      settle();
    } catch (error) {
      if (error instanceof KithError && !isPassing(error)) settle();
      throw error;
    } finally {
      attempt.isRunning = false;
      setBusy(false);
    }
  }

  return { isBusy, run };
}
