import { useSyncExternalStore } from "react";

/** State that outlives screens, such as uploads and unsent answers. */
export class Store<T> {
  private readonly listeners = new Set<() => void>();

  constructor(public state: T) {}

  set(state: T): void {
    this.state = state;
    this.listeners.forEach((listener) => listener());
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, () => store.state);
}
