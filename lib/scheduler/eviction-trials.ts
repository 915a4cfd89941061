import type { NodeInfo } from "@/lib/cluster/node-info";
import { priorityOf } from "@/lib/k8s/pods";
import type { Evictions, SchedulingCycle } from "./cycle";
import type { Status } from "./status";
import { chooseVictims, type PreemptionCandidate, podsBelow } from "./victims";

/** How evicting all pods of lower priority went on one node. */
interface NodeTrial {
  key: string | undefined;
  budgets: unknown;
  status: Status;
  candidate?: PreemptionCandidate;
}

function lastTrialOn(node: NodeInfo): { trial?: NodeTrial } {
  return node.fromPods(lastTrialOn, () => ({}));
}

/**
 * For a node, gives its status without its pods of lower priority, and a way to choose victims if it passes.
 * Replicas preempt one after another, and each changes only one node, so a node remembers its last trial.
 */
export function evictionTrier(cycle: SchedulingCycle): (node: NodeInfo) => [Status, () => PreemptionCandidate] {
  const { cluster, pod, nominatedPods } = cycle;
  const priority = priorityOf(pod);
  const localKey = cycle.localKey();
  const budgets = cluster.list("PodDisruptionBudget");
  return (node) => {
    const key = localKey === undefined || nominatedPods.has(node) ? undefined : `${priority} ${localKey}`;
    let evictions: Evictions | undefined;
    const evictAll = (): Evictions => (evictions ??= cycle.evictionsOn(node, podsBelow(priority, node)));
    const last = lastTrialOn(node);
    const known = key !== undefined && last.trial?.key === key && last.trial.budgets === budgets && last.trial;
    const trial: NodeTrial = known || { key, budgets, status: evictAll().status() };
    last.trial = trial;
    const choose = (): PreemptionCandidate => (trial.candidate ??= chooseVictims(cluster, pod, node, evictAll()));
    return [trial.status, choose];
  };
}
