import { compareText, sumBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { compareObjects } from "@/lib/cluster/object-store";
import { namespaceOf } from "@/lib/k8s/kinds";
import { priorityOf } from "@/lib/k8s/pods";
import { isEmptySelector, matchesSelector } from "@/lib/k8s/selectors";
import type { Pod } from "@/lib/k8s/types/pod";
import type { PodDisruptionBudget } from "@/lib/k8s/types/policy";
import type { Evictions } from "./cycle";

export interface PreemptionCandidate {
  node: NodeInfo;
  /** Most important first. */
  victims: Pod[];
  /** Victims whose eviction breaks a disruption budget. Budgets steer preemption, and never forbid it. */
  overBudget: Pod[];
}

/** Sorts after every date, as a pod that has not started counts as starting now. */
const NOT_STARTED = "~";
const PRIORITY_OFFSET = 2 ** 31;

function startOf(pod: Pod | undefined): string {
  return pod?.status?.startTime ?? NOT_STARTED;
}

function byImportance(a: Pod, b: Pod): number {
  return priorityOf(b) - priorityOf(a) || compareText(startOf(a), startOf(b)) || compareObjects(a, b);
}

function rankPods({ pods }: NodeInfo): Pod[] {
  return [...pods].sort(byImportance);
}

/** The node's pods of lower priority than this, most important first. */
export function podsBelow(priority: number, node: NodeInfo): Pod[] {
  return node.fromPods(rankPods, rankPods).filter((pod) => priorityOf(pod) < priority);
}

function protects(
  { spec: { selector }, status }: PodDisruptionBudget,
  { metadata: { labels = {}, name } }: Pod,
): boolean {
  if (!selector || isEmptySelector(selector) || Object.keys(labels).length === 0) return false;
  return matchesSelector(selector, labels) && status?.disruptedPods?.[name] === undefined;
}

/** The pods that would break a budget if all were evicted, in this order. */
function pastBudget(cluster: Cluster, pods: Pod[]): Pod[] {
  if (cluster.list("PodDisruptionBudget").length === 0) return [];
  const spent = new Map<PodDisruptionBudget, number>();
  return pods.filter((pod) => {
    const budgets = cluster.list("PodDisruptionBudget", namespaceOf(pod)).filter((budget) => protects(budget, pod));
    for (const budget of budgets) spent.set(budget, (spent.get(budget) ?? 0) + 1);
    return budgets.some((budget) => (spent.get(budget) ?? 0) > (budget.status?.disruptionsAllowed ?? 0));
  });
}

/** `evictions` starts with all `podsBelow` gone. Each that can stay is spared: protected ones first, then by importance. */
export function chooseVictims(cluster: Cluster, pod: Pod, node: NodeInfo, evictions: Evictions): PreemptionCandidate {
  const ranked = podsBelow(priorityOf(pod), node);
  const guarded = pastBudget(cluster, ranked);
  const evicted = new Set<Pod>();
  for (const lower of guarded.length > 0 ? new Set([...guarded, ...ranked]) : ranked) {
    evictions.setEvicted(lower, false);
    if (evictions.status() === "pass") continue;
    evictions.setEvicted(lower, true);
    evicted.add(lower);
  }
  const isVictim = (lower: Pod): boolean => evicted.has(lower);
  return { node, victims: ranked.filter(isVictim), overBudget: guarded.filter(isVictim) };
}

export function compareCandidates(a: PreemptionCandidate, b: PreemptionCandidate): number {
  const topPriority = ({ victims: [top] }: PreemptionCandidate): number => (top ? priorityOf(top) : -PRIORITY_OFFSET);
  // The offset keeps negative priorities from making more victims look cheaper than fewer.
  const totalPriority = ({ victims }: PreemptionCandidate): number =>
    sumBy(victims, (pod) => priorityOf(pod) + PRIORITY_OFFSET);
  return (
    a.overBudget.length - b.overBudget.length ||
    topPriority(a) - topPriority(b) ||
    totalPriority(a) - totalPriority(b) ||
    a.victims.length - b.victims.length ||
    compareText(startOf(b.victims[0]), startOf(a.victims[0]))
  );
}
