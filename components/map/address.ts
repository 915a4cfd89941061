import { useSearchParams } from "next/navigation";
import { changeView } from "@/components/shell/use-view-state";

const KEYS = ["row", "fix", "pool", "node", "resource", "by", "zoom", "as"] as const;

/** What the URL says of the map. docs/map.md describes each parameter. */
export type MapAddress = Partial<Record<(typeof KEYS)[number], string>>;

export function useMapAddress(): MapAddress {
  const params = useSearchParams();
  return Object.fromEntries(KEYS.map((key) => [key, params.get(key) ?? undefined]));
}

export function changeMap(change: MapAddress, history?: "push" | "replace"): void {
  changeView(change, history);
}

/** A fix and the columns' label belong to the workload that was chosen before. */
export function chooseWorkload(row: string | undefined): void {
  changeMap({ row, fix: undefined, by: undefined });
}
