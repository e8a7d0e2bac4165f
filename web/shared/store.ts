import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that lives outside any component. */
export interface Store<Value> {
  get(): Value;
  set(value: Value): void;
  subscribe(listener: () => void): () => void;
}

export function createStore<Value>(initial: Value): Store<Value> {
  const listeners = new Set<() => void>();
  let current = initial;
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** The store's value. The component is drawn again whenever that changes. */
export function useStore<Value>(store: Store<Value>): Value {
  const [, setSeen] = useState(store.get);
  useLayoutEffect(() => {
    const look = (): void => setSeen(store.get);
    look();
    return store.subscribe(look);
  }, [store]);
  return store.get();
}
