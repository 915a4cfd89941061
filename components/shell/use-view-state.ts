import { useSearchParams } from "next/navigation";
import { useMemo } from "react";

const KEYS = ["view", "q", "ns", "pool", "cause", "state", "group", "fold", "row", "column"] as const;

/**
 * What the URL says of the matrix. `row` alone selects a workload, `column` alone a pool, and both a cell.
 * `group` is the node label that the columns follow; without it they are pools. `fold` is how the rows are grouped.
 */
export type ViewState = Partial<Record<(typeof KEYS)[number], string>>;

/** Sets the keys that are given, and drops those given as undefined or empty. Other parameters stay. */
export function changeView(
  change: ViewState & { since?: string; at?: string },
  history: "push" | "replace" = "push",
): void {
  const url = new URL(window.location.href);
  for (const [key, value] of Object.entries(change)) {
    if (value) url.searchParams.set(key, value);
    else url.searchParams.delete(key);
  }
  if (url.href !== window.location.href) window.history[`${history}State`](null, "", url);
}

export function openRow(row: string): void {
  changeView({ row, column: undefined });
}

export function useViewState(): ViewState {
  const params = useSearchParams();
  return useMemo(() => Object.fromEntries(KEYS.map((key) => [key, params.get(key) ?? undefined])), [params]);
}
