import { counted } from "@/lib/base/english";
import type { FitState } from "@/lib/report/pool-fit";
import type { ReasonKind } from "@/lib/report/reason-kind";
import type { Cell, ColumnFit } from "./cells";

export const FIT_WORDS: Record<FitState, string> = {
  fits: "Fits",
  never: "Needs a spec change",
  full: "Full now",
  "scale-up": "After scale-up",
  unknown: "Unknown",
};

const OUT_OF_SERVICE: Partial<Record<ReasonKind, string>> = { cordon: "Cordoned", unready: "Not ready" };

/** A node that is cordoned or not ready may open later, as a full one may, but it is not full. */
export function verdictWord({ state, fit, total, reasons, kinds: [kind = "other"] }: ColumnFit): string {
  if (state === "fits") return `Fits ${fit} of ${counted(total, "node")}`;
  if (state === "never" && total + reasons.length === 0) return "No nodes";
  if (state === "full" && total === 0) return "Cannot grow now";
  return (state === "full" && OUT_OF_SERVICE[kind]) || FIT_WORDS[state];
}

/** All that a cell shows, in words. */
export function describeCell(cell: Cell): string {
  const { reasons, running, waiting, meant, isGuess } = cell;
  return [
    reasons.length > 0 ? `${verdictWord(cell)}: ${reasons.join(", ")}` : verdictWord(cell),
    running > 0 && `${counted(running, "pod")} running here`,
    waiting && `${counted(waiting, "pod")} waiting for these nodes`,
    meant && "Intended pool",
    isGuess && "Closest pool, as nothing says which is intended",
  ]
    .filter(Boolean)
    .join(". ");
}
