import { growthOutlook } from "@/lib/causes/growth-outlook";
import { nodesIn, poolFindings } from "@/lib/causes/survey";
import type { Finding, Judgement, Outcome } from "@/lib/engine/judge";
import type { Reason } from "@/lib/engine/reasons";
import type { GrowablePool } from "@/lib/growth/growable-pools";
import type { Growth } from "@/lib/growth/judge-growth";
import type { NodeState } from "@/lib/model/node-state";
import type { Pool } from "@/lib/model/pools/pool";
import { taintKind } from "@/lib/model/taint-kinds";

/** `full`: some node would take the pod as it is written, but not now. */
export type FitState = "fits" | "never" | "full" | "scale-up" | "unknown";

export interface PoolFit {
  state: FitState;
  /** The nodes that would take the pod now, out of `total`. */
  fit: number;
  total: number;
  /** For a pool with no nodes, these speak of the node that it would make. */
  findings: Finding[];
  /** Set when the pool can grow and no node of it takes the pod. */
  growth?: Growth;
}

export function isPassing(reason: Reason): boolean {
  switch (reason.code) {
    case "insufficient":
      return !reason.tooSmall;
    case "untolerated-taint":
      return taintKind(reason.taint) === "symptom";
    case "devices-unavailable":
      return reason.why === "too-few-free";
    default:
      return reason.code === "too-many-pods" || reason.code === "volume-limit" || reason.code === "cordoned";
  }
}

function blockedState(findings: Finding[], total: number): FitState {
  const lasting = findings.filter(({ reason }) => !isPassing(reason));
  if (lasting.some(({ nodes }) => nodes.length === total)) return "never";
  return new Set(nodesIn(lasting)).size < total ? "full" : "never";
}

function emptyPoolFit(growth: Growth | undefined): PoolFit {
  const fit = { fit: 0, total: 0, findings: [], growth };
  if (!growth) return { ...fit, state: "never" };
  if (growth.outcome === "would-not-fit") return { ...fit, state: "never", findings: growth.findings };
  return { ...fit, state: growth.outcome === "fits" ? "scale-up" : growth.unsaid ? "unknown" : "full" };
}

/** How a pod stands with one pool, which may have no nodes yet. Nodes are judged first, and then counted. */
export function poolFit(judgement: Judgement, pool: Pool | GrowablePool): PoolFit {
  const growthOf = (): Growth | undefined =>
    growthOutlook(judgement).find((each) => each.pool.name === pool.name)?.growth;
  const existing = "nodes" in pool ? pool : judgement.cluster.pools.find(({ name }) => name === pool.name);
  if (!existing?.nodes.length) return emptyPoolFit(growthOf());
  const having = (outcome: Outcome, anywhere: readonly NodeState[]): number =>
    anywhere.length === 0 ? 0 : existing.nodes.filter((node) => judgement.outcome(node) === outcome).length;
  const counted = {
    fit: having("pass", judgement.feasible),
    total: existing.nodes.length,
    findings: poolFindings(judgement, existing),
  };
  if (counted.fit > 0) return { state: "fits", ...counted };
  if (having("unknown", judgement.unknown) > 0) return { state: "unknown", ...counted };
  const growth = growthOf();
  return {
    state: growth?.outcome === "fits" ? "scale-up" : blockedState(counted.findings, counted.total),
    ...counted,
    growth,
  };
}
