const KEY = "podfit:decode";

const listeners = new Set<() => void>();
let latest: string | undefined;

/** The text to decode. It is kept for the tab's life and never in the URL, since `describe` prints environment values. */
export const pastedText = {
  read: (): string => latest ?? sessionStorage.getItem(KEY) ?? "",

  write(text: string): void {
    latest = undefined;
    try {
      sessionStorage.setItem(KEY, text);
    } catch {
      // Too large to store, which is no reason to lose it.
      latest = text;
    }
    for (const listener of listeners) listener();
  },

  subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  },
};
