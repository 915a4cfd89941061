import { counted } from "@/lib/base/english";
import { codes } from "@/lib/base/prose";
import type { Cluster, Hypothesis, NotPromise } from "@/lib/cluster/cluster";
import { fullName } from "@/lib/k8s/kinds";
import { boundTo } from "@/lib/k8s/pods";
import type { Node } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Verdict } from "@/lib/scheduler/filter-result";
import { applyChanges } from "@/lib/simulate/changes/apply";
import { type BudgetWait, budgetWaits } from "@/lib/simulate/changes/budgets";
import type { Change, ChangeKind } from "@/lib/simulate/changes/changes";
import type { ChangeResult, Move } from "@/lib/simulate/changes/outcome";
import { strandedPods } from "@/lib/simulate/changes/stranded";
import { provideClaims } from "@/lib/simulate/lifecycle";
import { causeOf, subjectOfMove } from "./unplaced";
import { type UpgradeView, upgradeView } from "./upgrades";
import { headline } from "./words";
import { runningReplicas, type WorkloadOutcome, workloadOutcomes } from "./workloads";

const OPENING: ChangeKind[] = ["add-nodes", "uncordon", "untaint", "label"];

export interface Stranded {
  pods: Pod[];
  verdict: Verdict;
  summary: string;
}

/** Everything that follows from some changes. Its pods mean something only inside `withAssessment`. */
export interface WhatIfAssessment {
  verdict: Verdict;
  headline: string;
  orderDependent: boolean;
  /** Pods that keep running in some orders of placement, and not in others. */
  atRisk: Pod[];
  moves: Move[];
  workloads: WorkloadOutcome[];
  upgrades: UpgradeView[];
  formerNodes: ReadonlyMap<string, Node>;
  stranded: Stranded[];
  budgetWaits: BudgetWait[];
  notes: string[];
}

function caveats(cluster: Cluster, { moves, uncured, dropped }: ChangeResult): string[] {
  const stopped = dropped.filter(({ spec }) => spec.nodeName).map(fullName);
  const unjudged = uncured.filter(({ verdict }) => verdict === "unknown").length;
  const isDraining = moves.some(({ left }) => left && ["drain", "upgrade", "pool-removed"].includes(left.why));
  const notes = [
    cluster.gap("Pod") && "Not all pods could be read, so more may be displaced and there may be less room.",
    isDraining &&
      cluster.gap("PodDisruptionBudget") &&
      "Disruption budgets could not be read, so one may hold the drain up.",
    unjudged > 0 && `${counted(unjudged, "Pending pod")} cannot be judged, and may or may not find a node.`,
    stopped.length > 0 && `No longer wanted, so stopped and not replaced: ${codes(stopped, "and", 3)}.`,
  ];
  return notes.flatMap((note) => note || []);
}

function verdictOf(cluster: Cluster, moves: Move[], upgrades: UpgradeView[]): Verdict {
  if (moves.some(({ verdict }) => verdict === "blocked") || upgrades.some(({ stallsAt }) => stallsAt)) return "blocked";
  return moves.some(({ verdict }) => verdict === "unknown") || cluster.gap("Pod") ? "unknown" : "fits";
}

/** Bare pods are judged as if someone made them again, so their explanations must see one another. */
function withBarePods(cluster: Hypothesis, moves: Move[]): Move[] {
  return moves.map((move) => {
    if (!move.isBare) return move;
    const pod = provideClaims(cluster, move.pod);
    cluster.assume(move.node ? boundTo(pod, move.node) : pod);
    return { ...move, pod };
  });
}

/** A real drain stops where a budget says so. Its pods are still judged as if evicted, but the counts are of that stop. */
function underBudgets(
  cluster: Cluster,
  changes: readonly Change[],
  before: Map<string, number>,
): { workloads: WorkloadOutcome[]; held: Pod[] } | undefined {
  if (!changes.some(({ kind }) => kind === "drain") || cluster.list("PodDisruptionBudget").length === 0)
    return undefined;
  return cluster.suppose((cluster) => {
    const result = applyChanges(cluster, changes, { weighOrder: true, honourBudgets: true });
    return { workloads: workloadOutcomes(cluster, before, result), held: result.guarded.map(({ pod }) => pod) };
  });
}

/** Makes the changes, hands `read` what follows from them, and undoes them. */
export function withAssessment<Result extends NotPromise>(
  cluster: Cluster,
  changes: readonly Change[],
  read: (assessment: WhatIfAssessment) => Result,
): Result {
  const before = cluster.memo(runningReplicas, () => runningReplicas(cluster));
  const drained = underBudgets(cluster, changes, before);
  return cluster.suppose((cluster) => {
    const outcome = applyChanges(cluster, changes, { weighOrder: true });
    const workloads = drained?.workloads ?? workloadOutcomes(cluster, before, outcome);
    const orderDependent = outcome.orderDependent || workloads.some((workload) => workload.orderDependent);
    const upgrades = outcome.upgrades.map((upgrade) => upgradeView(cluster, outcome, upgrade));
    const waits = budgetWaits(cluster, outcome, drained?.held ?? []);
    const stranded = strandedPods(cluster, outcome, (pods, filterResult) => ({
      pods,
      verdict: filterResult.verdict,
      summary: causeOf(subjectOfMove(cluster, filterResult), filterResult),
    }));
    const moves = withBarePods(cluster, outcome.moves);
    const findings = {
      verdict: verdictOf(cluster, moves, upgrades),
      orderDependent,
      atRisk: outcome.atRisk,
      moves,
      workloads,
      upgrades,
      formerNodes: outcome.formerNodes,
      stranded,
      budgetWaits: waits,
      notes: [...caveats(cluster, outcome), ...outcome.notes],
    };
    const hopedForCure = outcome.uncured.length > 0 && changes.some(({ kind }) => OPENING.includes(kind));
    return read({ ...findings, headline: headline(cluster, findings, hopedForCure) });
  });
}
