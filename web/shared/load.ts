import type { Page, Place } from 'kith/client';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isPassing } from './errors.ts';

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 30_000;

export interface Loading<Data> {
  /** Absent until the first answer. It stays while it is loaded again, and if that fails. */
  readonly data: Data | undefined;
  readonly error: unknown;
  /** Never rejects: a failure goes to `error`. */
  reload(): Promise<void>;
  /** Changes what is shown, without asking the server. */
  update(change: (data: Data) => Data): void;
}

interface State<Data> {
  data?: Data;
  error?: unknown;
  failures: number;
  request?: AbortController;
}

/**
 * Loads, and starts afresh when `inputs` change. After an outage it tries again by itself.
 * `refreshMs` says how long an answer stays current, if it should be polled. A hidden tab does not poll.
 */
export function useLoad<Data>(
  load: (signal: AbortSignal, shown: Data | undefined) => Promise<Data>,
  inputs: readonly unknown[],
  refreshMs?: (data: Data) => number | undefined,
): Loading<Data> {
  const state = useMemo((): State<Data> => ({ failures: 0 }), inputs);
  const [changes, setChanges] = useState(0);
  const redraw = (): void => setChanges((count) => count + 1);
  const latest = useRef({ state, load });
  latest.current = { state, load };

  async function reload(): Promise<void> {
    if (latest.current.state !== state) return;
    state.request?.abort();
    state.request = new AbortController();
    const { signal } = state.request;
    const outcome = await latest.current.load(signal, state.data).then(
      (data) => ({ data, error: undefined, failures: 0 }),
      (error: unknown) => ({ error, failures: state.failures + 1 }),
    );
    if (signal.aborted) return;
    Object.assign(state, outcome);
    redraw();
  }

  function waitMs(): number | undefined {
    if (!state.error) return state.data === undefined ? undefined : refreshMs?.(state.data);
    if (!isPassing(state.error)) return undefined;
    return Math.min(FIRST_RETRY_MS * 2 ** (state.failures - 1), LONGEST_RETRY_MS);
  }

  useEffect(() => {
    void reload();
    return () => state.request?.abort();
  }, [state]);

  useEffect(() => {
    const wait = waitMs();
    if (wait === undefined) return undefined;
    const waiting = new AbortController();
    const reloadIfSeen = (): unknown => document.hidden || reload();
    const timer = setTimeout(reloadIfSeen, wait);
    addEventListener('online', reloadIfSeen, { signal: waiting.signal });
    document.addEventListener('visibilitychange', reloadIfSeen, { signal: waiting.signal });
    return () => {
      clearTimeout(timer);
      waiting.abort();
    };
  }, [state, changes]);

  function update(change: (data: Data) => Data): void {
    if (state.data !== undefined) state.data = change(state.data);
    redraw();
  }

  return { data: state.data, error: state.error, reload, update };
}

export interface List<Item> extends Loading<Page<Item>> {
  /** Adds the next page. */
  more(): Promise<void>;
  /** Changes the items that are shown, without asking the server. */
  updateItems(change: (items: Item[]) => Item[]): void;
  updateItem(id: string, change: Partial<Item>): void;
}

const identityOf = (item: unknown): unknown => (item as { id?: unknown }).id ?? item;

/** A list that grows by pages. Loading it again fetches as many items as it shows. */
export function useList<Item>(
  loadPage: (place: Place | undefined) => Promise<Page<Item>>,
  inputs: readonly unknown[],
  refreshMs?: (page: Page<Item>) => number | undefined,
): List<Item> {
  function join(shown: Page<Item>, page: Page<Item>): Page<Item> {
    const known = new Set(shown.items.map(identityOf));
    return { ...page, items: [...shown.items, ...page.items.filter((item) => !known.has(identityOf(item)))] };
  }

  async function loadShown(signal: AbortSignal, shown: Page<Item> | undefined): Promise<Page<Item>> {
    let loaded = await loadPage(undefined);
    while (loaded.next && loaded.items.length < (shown?.items.length ?? 0) && !signal.aborted) {
      loaded = join(loaded, await loadPage(loaded.next));
    }
    return loaded;
  }

  const list = useLoad(loadShown, inputs, refreshMs);
  const updateItems = (change: (items: Item[]) => Item[]): void =>
    list.update((shown) => ({ ...shown, items: change(shown.items) }));
  return {
    ...list,
    async more() {
      if (!list.data?.next) return;
      const page = await loadPage(list.data.next);
      list.update((shown) => join(shown, page));
    },
    updateItems,
    updateItem: (id, change) =>
      updateItems((items) => items.map((item) => (identityOf(item) === id ? { ...item, ...change } : item))),
  };
}
