export interface TabText {
  read(): string;
  write(text: string): void;
  subscribe(listener: () => void): () => void;
}

/** Text that lasts as long as the tab, for `useSyncExternalStore`. It is never in the URL: it may hold secrets. */
export function tabText(key: string): TabText {
  const listeners = new Set<() => void>();
  let latest: string | undefined;
  return {
    read: () => latest ?? sessionStorage.getItem(key) ?? "",
    write(text) {
      latest = undefined;
      try {
        sessionStorage.setItem(key, text);
      } catch {
        // Too large to store, which is no reason to lose it.
        latest = text;
      }
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
