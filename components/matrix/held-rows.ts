/** The order on screen, which live updates must not disturb. */
export interface HeldRows {
  ids: string[];
  /** Rows that the server no longer lists, and since when. They stay a moment, so that the user sees that they now run. */
  leaving: ReadonlyMap<string, number>;
  /** Rows that came later. They wait at the end until the user sorts again. */
  arrived: ReadonlySet<string>;
}

export const LINGER_MS = 6000;

export function sortedRows(ids: string[]): HeldRows {
  return { ids, leaving: new Map(), arrived: new Set() };
}

export function holdRows(held: HeldRows, listed: string[], now: number): HeldRows {
  const isListed = new Set(listed);
  const leaving = new Map<string, number>();
  const kept = held.ids.filter((id) => {
    if (isListed.has(id)) return true;
    const since = held.leaving.get(id) ?? now;
    if (now - since < LINGER_MS) leaving.set(id, since);
    return leaving.has(id);
  });
  if (kept.length === 0) return sortedRows(listed);
  const isKept = new Set(kept);
  const added = listed.filter((id) => !isKept.has(id));
  const arrived = new Set([...[...held.arrived].filter((id) => isListed.has(id)), ...added]);
  return { ids: [...kept, ...added], leaving, arrived };
}
