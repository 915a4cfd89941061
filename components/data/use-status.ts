import { useSyncExternalStore } from "react";
import { type Status, statusFeed } from "./status-feed";

/** Undefined until the server has first been heard. */
export function useStatus(): Status | undefined {
  return useSyncExternalStore(
    statusFeed.subscribe,
    () => statusFeed.status,
    () => undefined,
  );
}
