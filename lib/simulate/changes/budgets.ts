import { groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { fullName, namespaceOf } from "@/lib/k8s/kinds";
import { isPending } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { PodDisruptionBudget } from "@/lib/k8s/types/policy";
import { budgetsOver, covers, share } from "./eviction-api";
import type { ChangeResult, Move } from "./outcome";

/** A disruption budget that a drain has to wait for. */
export interface BudgetWait {
  budget: string;
  /** `overlaps`: the API refuses to evict a pod that two budgets select. */
  effect: "slows" | "allows-none" | "runs-out" | "overlaps";
  /** Pods under it that must be evicted, and how many of those do not come back. */
  evicted: number;
  lost: number;
  allowed: number;
}

/** Healthy pods beyond those that the budget demands, before the changes. Negative when it is already broken. */
function slackOf(cluster: Cluster, budget: PodDisruptionBudget, moves: Move[]): number {
  const { spec, status: { disruptionsAllowed, currentHealthy = 0, desiredHealthy = 0 } = {} } = budget;
  if (disruptionsAllowed !== undefined) return disruptionsAllowed || Math.min(0, currentHealthy - desiredHealthy);
  const moved = new Set(moves.map(({ pod }) => pod.metadata.name));
  const stayed = cluster
    .podsMatching(namespaceOf(budget), spec.selector)
    .filter(({ metadata }) => !moved.has(metadata.name));
  const healthy = stayed.length + moves.filter(({ left }) => left).length;
  return spec.maxUnavailable === undefined
    ? healthy - share(spec.minAvailable ?? 0, healthy)
    : share(spec.maxUnavailable, healthy);
}

/** What pods that are cured, added or scaled away do to the slack. */
function slackGained(budget: PodDisruptionBudget, moves: Move[], dropped: Pod[]): number {
  const count = (role: Move["role"], fits: boolean): number =>
    moves.filter((move) => move.role === role && (move.verdict === "fits") === fits).length;
  if (typeof budget.spec.minAvailable !== "number") return count("pending", true) - count("added", false);
  const removed = dropped.filter((pod) => pod.spec.nodeName && covers(budget, pod));
  return count("pending", true) + count("added", true) - removed.length;
}

/** Only the eviction API asks a budget, and it does not for a pod that has not started. */
function asksBudget({ left }: Move): boolean {
  return (left?.why === "drain" || left?.why === "pool-removed") && !isPending(left.pod);
}

function waitFor(
  cluster: Cluster,
  budget: PodDisruptionBudget,
  neighbours: Move[],
  dropped: Pod[],
  held: Pod[],
): BudgetWait[] {
  const moves = neighbours.filter(({ pod, left }) => covers(budget, left?.pod ?? pod));
  const drained = moves.filter(asksBudget);
  if (drained.length === 0) return [];
  const allowed = Math.max(0, slackOf(cluster, budget, moves) + slackGained(budget, moves, dropped));
  const lost = drained.filter(({ verdict, isBare }) => verdict === "blocked" || isBare).length;
  const overlaps = drained.some(({ pod }) => budgetsOver(cluster, pod).some((other) => other !== budget));
  const runsOut = lost > allowed || held.some((pod) => covers(budget, pod));
  const effect = overlaps ? "overlaps" : allowed === 0 ? "allows-none" : runsOut ? "runs-out" : "slows";
  if (effect === "slows" && drained.length <= allowed) return [];
  return [{ budget: fullName(budget), effect, evicted: drained.length, lost, allowed }];
}

/** The budgets that stop a drain come first, then those that slow it. `held` are the pods that a drain would leave behind. */
export function budgetWaits(cluster: Cluster, { moves, dropped }: ChangeResult, held: Pod[]): BudgetWait[] {
  const byNamespace = groupBy(moves, ({ pod }) => namespaceOf(pod));
  return cluster
    .list("PodDisruptionBudget")
    .flatMap((budget) => waitFor(cluster, budget, byNamespace.get(namespaceOf(budget)) ?? [], dropped, held))
    .sort((a, b) => Number(a.effect === "slows") - Number(b.effect === "slows"));
}
