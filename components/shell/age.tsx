import { type ReactNode, useSyncExternalStore } from "react";
import { formatAge } from "./format-age";

const TICK_MS = 5000;

function everyTick(listener: () => void): () => void {
  const timer = setInterval(listener, TICK_MS);
  return () => clearInterval(timer);
}

/** How long it has been since then. It keeps counting, unless `until` stops the clock. */
export function Age({ since, until }: { since: string; until?: string }): ReactNode {
  const now = useSyncExternalStore(everyTick, () => Math.floor(Date.now() / TICK_MS) * TICK_MS);
  return (
    <time dateTime={since} title={new Date(since).toLocaleString()}>
      {formatAge((until ? Date.parse(until) : now) - Date.parse(since))}
    </time>
  );
}
