import { unique } from "@/lib/base/collections";
import type { FilterReason } from "@/lib/scheduler/filter-result";
import { isTemporary, reasonLabel } from "@/lib/scheduler/reasons";
import type { FitState } from "./pool-fit";
import { type ReasonKind, reasonKind } from "./reason-kind";

export interface Obstacles {
  /** A word or two for each thing in the way. */
  reasons: string[];
  /** The kinds of those reasons, in the same order. */
  kinds: ReasonKind[];
}

/** A DaemonSet pod's tie to its own node rules out most of a pool, and is never the cause. */
function weight({ reason, nodes }: FilterReason): number {
  return reason.code === "requirement-unmet" && reason.requirement.source === "matchFields" ? 0 : nodes.length;
}

/**
 * Reasons that explain the state come first: lasting ones for `never`, and temporary ones otherwise. Among equals, the
 * one that rules out the most nodes comes first.
 */
export function obstaclesOf(state: FitState, filterReasons: FilterReason[]): Obstacles {
  if (state === "fits") return { reasons: [], kinds: [] };
  const explains = (each: FilterReason): number =>
    Number(weight(each) > 0 && isTemporary(each.reason) === (state !== "never"));
  const ranked = filterReasons.toSorted((a, b) => explains(b) - explains(a) || weight(b) - weight(a));
  return {
    reasons: unique(ranked.map(({ reason }) => reasonLabel(reason))),
    kinds: unique(ranked.map(({ reason }) => reasonKind(reason))),
  };
}
