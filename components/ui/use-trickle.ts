import { useEffect, useState } from "react";

/**
 * Follows a map a few entries a frame. Laying out a whole screenful of cells at once would stall the scrolling.
 * `costOf` gives the share of a frame that it takes to show a value in place of the last, and 0 if they look the same.
 */
export function useTrickle<Key, Value>(
  target: ReadonlyMap<Key, Value>,
  costOf: (value: Value, last: Value | undefined) => number,
): ReadonlyMap<Key, Value> {
  const [shown, setShown] = useState<ReadonlyMap<Key, Value>>(new Map());

  useEffect(() => {
    const next = new Map([...shown].filter(([key]) => target.has(key)));
    let spent = 0;
    // `shown` keeps the order of updating, and the oldest go first, so steady changes starve no entry.
    for (const key of [...[...target.keys()].filter((key) => !next.has(key)), ...next.keys()]) {
      const value = target.get(key) as Value;
      const cost = costOf(value, next.get(key));
      if (cost === 0) continue;
      next.delete(key);
      next.set(key, value);
      spent += cost;
      if (spent >= 1) break;
    }
    if (spent === 0 && next.size === shown.size) return;
    const frame = requestAnimationFrame(() => setShown(next));
    return () => cancelAnimationFrame(frame);
  }, [target, shown, costOf]);

  return shown;
}
