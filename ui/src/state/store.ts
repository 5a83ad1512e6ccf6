import { useSyncExternalStore } from "react";

/** A value that outlives components, and redraws those that use it. */
export class Store<T> {
  #value: T;
  #listeners = new Set<() => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get = () => this.#value;

  set(value: T) {
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  update(change: (value: T) => T) {
    this.set(change(this.#value));
  }

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}

/** One store for each key, made on first use. */
export function storesByKey<T>(initial: (key: string) => T): (key: string) => Store<T> {
  const stores = new Map<string, Store<T>>();
  return (key) => {
    const store = stores.get(key) ?? new Store(initial(key));
    stores.set(key, store);
    return store;
  };
}
