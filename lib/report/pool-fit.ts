import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pool } from "@/lib/cluster/pools/pool";
import { nodesIn, reasonsOnPool } from "@/lib/diagnose/pool-reasons";
import { scaleUpIn } from "@/lib/diagnose/scale-up-outlook";
import type { NodeOutcome } from "@/lib/scheduler/filter-pattern";
import type { FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import { hasKnownScheduler } from "@/lib/scheduler/profiles";
import { isTemporary } from "@/lib/scheduler/reasons";
import { unknownScheduler } from "@/lib/scheduler/unknowns";
import type { ScaleUp } from "@/lib/simulate/scale-up/predict";
import type { ScalablePool } from "@/lib/simulate/scale-up/scalable-pools";

/** `full`: some node would take the pod as it is written, but not now. */
export type FitState = "fits" | "never" | "full" | "scale-up" | "unknown";

export interface PoolFit {
  state: FitState;
  /** The nodes that would take the pod now, out of `total`. */
  fit: number;
  total: number;
  /** For a pool with no nodes, these speak of the node that it would make. */
  filterReasons: FilterReason[];
  /** Set when the pool can grow and no node of it takes the pod. */
  scaleUp?: ScaleUp;
}

function blockedState(filterReasons: FilterReason[], total: number): FitState {
  const lasting = filterReasons.filter(({ reason }) => !isTemporary(reason));
  if (lasting.some(({ nodes }) => nodes.length === total)) return "never";
  return new Set(nodesIn(lasting)).size < total ? "full" : "never";
}

function emptyPoolFit(scaleUp: ScaleUp | undefined): PoolFit {
  const fit = { fit: 0, total: 0, filterReasons: [], scaleUp };
  if (!scaleUp) return { ...fit, state: "never" };
  if (scaleUp.outcome === "would-not-fit") return { ...fit, state: "never", filterReasons: scaleUp.filterReasons };
  return { ...fit, state: scaleUp.outcome === "fits" ? "scale-up" : scaleUp.unknown ? "unknown" : "full" };
}

function fitByFilters(filterResult: FilterResult, pool: Pool | ScalablePool): PoolFit {
  const existing = "nodes" in pool ? pool : filterResult.cluster.pools.find(({ name }) => name === pool.name);
  if (!existing?.nodes.length) return emptyPoolFit(scaleUpIn(filterResult, pool.name));
  const having = (outcome: NodeOutcome, anywhere: readonly NodeInfo[]): number =>
    anywhere.length === 0 ? 0 : existing.nodes.filter((node) => filterResult.outcome(node) === outcome).length;
  const counted = {
    fit: having("pass", filterResult.feasible),
    total: existing.nodes.length,
    filterReasons: reasonsOnPool(filterResult, existing),
  };
  if (counted.fit > 0) return { state: "fits", ...counted };
  if (having("unknown", filterResult.unknown) > 0) return { state: "unknown", ...counted };
  const scaleUp = scaleUpIn(filterResult, pool.name);
  return {
    state: scaleUp?.outcome === "fits" ? "scale-up" : blockedState(counted.filterReasons, counted.total),
    ...counted,
    scaleUp,
  };
}

/** How a pod stands with one pool, which may have no nodes yet. Nodes are judged first, and then counted. */
export function poolFit(filterResult: FilterResult, pool: Pool | ScalablePool): PoolFit {
  const { cluster, pod } = filterResult;
  const fit = fitByFilters(filterResult, pool);
  if ((fit.state !== "fits" && fit.state !== "scale-up") || hasKnownScheduler(cluster, pod)) return fit;
  // Another scheduler has rules of its own, so passing the default filters promises nothing.
  const nodes = "nodes" in pool ? pool.nodes.filter((node) => filterResult.outcome(node) === "pass") : [];
  const unknown: FilterReason = { filter: "ForeignParts", reason: unknownScheduler(pod), nodes };
  return { ...fit, state: "unknown", filterReasons: [...fit.filterReasons, unknown] };
}
