import { useSyncExternalStore } from "react";
import { type Status, statusFeed } from "./status-feed";

/** Undefined until the server's first status arrives. */
export function useStatus(): Status | undefined {
  return useSyncExternalStore(
    statusFeed.subscribe,
    () => statusFeed.status,
    () => undefined,
  );
}
