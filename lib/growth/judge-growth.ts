import { maxBy } from "@/lib/k8s/collections";
import { unbound } from "@/lib/k8s/pods";
import { amountOf } from "@/lib/k8s/quantity";
import { podRequests } from "@/lib/k8s/requests";
import { INSTANCE_TYPE_LABEL } from "@/lib/k8s/selectors";
import { firstUntolerated } from "@/lib/k8s/tolerations";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import { shapeKey } from "@/lib/model/shape";
import { GROWTH_SOURCES, type GrowablePool } from "./growable-pools";
import type { Growth, Unsaid } from "./growth";
import { capacityOf, zoneOf } from "./likeness";
import type { NodeGroup } from "./node-group";
import { type NodePlan, plansOf, tailored } from "./node-plans";
import { type Trial, tryAlone, tryInCluster } from "./try-node";

export type { Growth } from "./growth";

/** Whether the group may add a node now, given what the node would count against each limit. */
function growthOf(group: NodeGroup, sizeOf: (resource: string) => number, unsaid?: Unsaid, plan?: NodePlan): Growth {
  for (const limit of group.limits) {
    const needed = limit.used + sizeOf(limit.resource);
    if (needed > limit.limit) return { group, outcome: "at-limit", limit, needed, unsaid };
  }
  if (group.backoff) return { group, outcome: "backoff", backoff: group.backoff, unsaid };
  if (unsaid) return { group, outcome: "unknown", unsaid };
  return { group, outcome: "fits", machine: plan?.labels[INSTANCE_TYPE_LABEL], zone: plan && zoneOf(plan.labels) };
}

function growthAfter(cluster: Cluster, pod: Pod, group: NodeGroup, { plan, node, findings, unsaid }: Trial): Growth {
  if (findings.length > 0) return { group, outcome: "would-not-fit", findings };
  // A machine of unknown size is at least as large as what it must hold, and no machine is without CPU or memory.
  const least = (resource: string): number =>
    node.requested(resource) +
    (podRequests(pod, cluster.version).get(resource) ?? Number(/^(cpu|memory)$/.test(resource)));
  return growthOf(group, (resource) => capacityOf(node.object, resource) || least(resource), unsaid, plan);
}

/** Higher for an answer that is nearer to the pod running. */
function promise(growth: Growth): number {
  switch (growth.outcome) {
    case "fits":
      return 10;
    case "unknown":
      return 8;
    case "backoff":
      return growth.unsaid ? 6 : 7;
    case "at-limit":
      return (growth.unsaid ? 2 : 4) + 1 / (1 + growth.needed);
    case "would-not-fit":
      return 1 / (1 + growth.findings.length);
  }
}

/** The plans worth a trial. One is enough to show a taint or selector that rules out all of them. */
function plansFor(cluster: Cluster, pod: Pod, group: NodeGroup): NodePlan[] {
  const plans = cluster.memo(group, () => plansOf(cluster, group), GROWTH_SOURCES);
  const selected = plans.flatMap((plan) => tailored(plan, group, pod.spec) ?? []);
  const isTolerated = !firstUntolerated(pod.spec.tolerations, plans[0]?.taints ?? []);
  if (selected.length > 0 && isTolerated) return selected;
  const largest = maxBy(selected.length > 0 ? selected : plans, ({ machine }) =>
    amountOf("cpu", machine.allocatable.cpu),
  );
  return largest ? [largest] : [];
}

function judgeGroup(cluster: Cluster, pod: Pod, group: NodeGroup): Growth {
  const trials = plansFor(cluster, pod, group).map((plan) => tryAlone(cluster, pod, plan));
  const outcomeOf = (trial: Trial): Growth => growthAfter(cluster, pod, group, trial);
  const hopeful = trials.filter(({ findings }) => findings.length === 0);
  if (hopeful.length === 0) {
    const closest = maxBy(trials, ({ findings, node }) => -findings.length - 1 / (2 + node.allocatable("cpu")));
    return closest ? outcomeOf(closest) : growthOf(group, () => 1, "everything");
  }
  // The rest of the rules turn on where a node is, so the most promising plan speaks for its zone.
  const ranked = hopeful.sort((a, b) => promise(outcomeOf(b)) - promise(outcomeOf(a)));
  const placeOf = ({ plan }: Trial): string =>
    `${zoneOf(plan.labels)} ${pod.spec.resourceClaims && plan.labels[INSTANCE_TYPE_LABEL]}`;
  const outcomes = new Map<string, Growth>();
  for (const trial of ranked) {
    if (outcomes.has(placeOf(trial))) continue;
    const growth = outcomeOf(tryInCluster(cluster, pod, trial));
    outcomes.set(placeOf(trial), growth);
    if (promise(growth) >= promise(outcomeOf(trial))) break;
  }
  return maxBy(outcomes.values(), promise) as Growth;
}

/** Judges a pod against a fresh node of a pool, with its DaemonSets, and then against the pool's limits. */
export function judgeGrowth(cluster: Cluster, pod: Pod, { name, groups }: GrowablePool): Growth {
  const homeless = unbound(pod);
  const best = (): Growth =>
    maxBy(
      groups.map((group) => judgeGroup(cluster, homeless, group)),
      promise,
    ) as Growth;
  return cluster.memo(`growth ${name} ${shapeKey(homeless)}`, best);
}
