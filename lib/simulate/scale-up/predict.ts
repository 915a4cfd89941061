import { maxBy, uniqueBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { shapeKey } from "@/lib/cluster/shape";
import { unbound } from "@/lib/k8s/pods";
import { amountOf } from "@/lib/k8s/quantity";
import { podRequests } from "@/lib/k8s/requests";
import { INSTANCE_TYPE_LABEL } from "@/lib/k8s/selectors";
import { firstUntolerated } from "@/lib/k8s/tolerations";
import type { Requirement } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import { capacityOf, zoneOf } from "./likeness";
import type { NodeGroup } from "./node-group";
import { maySelect, type NodePlan, plansOf, tailored } from "./node-plans";
import { alternativesOf } from "./requirements";
import { SCALE_UP_SOURCES, type ScalablePool } from "./scalable-pools";
import type { ScaleUp, UnknownOfNode } from "./scale-up";
import { type NodeTrial, tryAlone, tryInCluster } from "./try-node";

export type { ScaleUp } from "./scale-up";

/** Whether the group may add a node now, given what the node would count against each limit. */
function scaleUpOf(
  group: NodeGroup,
  sizeOf: (resource: string) => number,
  unknown?: UnknownOfNode,
  plan?: NodePlan,
): ScaleUp {
  for (const limit of group.limits) {
    const needed = limit.used + sizeOf(limit.resource);
    if (needed > limit.limit) return { group, outcome: "at-limit", limit, needed, unknown };
  }
  if (group.backoff) return { group, outcome: "backoff", backoff: group.backoff, unknown };
  if (unknown) return { group, outcome: "unknown", unknown };
  return { group, outcome: "fits", machine: plan?.labels[INSTANCE_TYPE_LABEL], zone: plan && zoneOf(plan.labels) };
}

function scaleUpAfter(
  cluster: Cluster,
  pod: Pod,
  group: NodeGroup,
  { plan, node, filterReasons, unknown }: NodeTrial,
): ScaleUp {
  if (filterReasons.length > 0) return { group, outcome: "would-not-fit", filterReasons };
  // A machine of unknown size is at least as large as what it must hold, and no machine is without CPU or memory.
  const least = (resource: string): number =>
    node.requested(resource) +
    (podRequests(pod, cluster.features).get(resource) ?? Number(/^(cpu|memory)$/.test(resource)));
  return scaleUpOf(group, (resource) => capacityOf(node.object, resource) || least(resource), unknown, plan);
}

/** Higher for an answer that is nearer to the pod running. */
function rankOf(scaleUp: ScaleUp): number {
  switch (scaleUp.outcome) {
    case "fits":
      return 10;
    case "unknown":
      return 8;
    case "backoff":
      return scaleUp.unknown ? 6 : 7;
    case "at-limit":
      return (scaleUp.unknown ? 2 : 4) + 1 / (1 + scaleUp.needed);
    case "would-not-fit":
      return 1 / (1 + scaleUp.filterReasons.length);
  }
}

function largestOf(plans: NodePlan[]): NodePlan[] {
  const largest = maxBy(plans, ({ machine }) => amountOf("cpu", machine.allocatable.cpu));
  return largest ? [largest] : [];
}

/** The plans worth a trial. One is enough to show a taint or selector that rules out all of them. */
function plansFor(plans: NodePlan[], pod: Pod, group: NodeGroup): NodePlan[] {
  const selected = plans.flatMap((plan) => tailored(plan, group, pod.spec) ?? []);
  const isTolerated = !firstUntolerated(pod.spec.tolerations, plans[0]?.taints ?? []);
  return selected.length > 0 && isTolerated ? selected : largestOf(selected.length > 0 ? selected : plans);
}

/** Each machine that is large enough, in one zone. Most pods fare alike in every zone, and each trial is costly. */
function likeliest(cluster: Cluster, pod: Pod, plans: NodePlan[]): NodePlan[] {
  const cpu = podRequests(pod, cluster.features).get("cpu") ?? 0;
  const roomy = plans.filter(({ machine }) => amountOf("cpu", machine.allocatable.cpu) >= cpu);
  return uniqueBy(roomy, ({ machine }) => machine);
}

/** A pod selects few of many groups, and why the others refuse it is seldom asked. So that is worked out on demand. */
function unselected(cluster: Cluster, pod: Pod, group: NodeGroup, plans: NodePlan[]): ScaleUp {
  return {
    group,
    outcome: "would-not-fit",
    isUnselected: true,
    get filterReasons() {
      return largestOf(plans).flatMap((plan) => tryAlone(cluster, pod, plan).filterReasons);
    },
  };
}

function judgeGroup(cluster: Cluster, pod: Pod, group: NodeGroup, wanted: Requirement[][]): ScaleUp {
  const plans = cluster.memo(group, () => plansOf(cluster, group), SCALE_UP_SOURCES);
  if (plans.length > 0 && !maySelect(wanted, group)) return unselected(cluster, pod, group, plans);
  const worthy = plansFor(plans, pod, group);
  const likely = likeliest(cluster, pod, worthy);
  const first = likely.length > 0 && likely.length < worthy.length ? bestOf(cluster, pod, group, likely) : undefined;
  const isSettled = first && first.outcome !== "would-not-fit" && !("unknown" in first && first.unknown);
  return isSettled ? first : bestOf(cluster, pod, group, worthy);
}

function bestOf(cluster: Cluster, pod: Pod, group: NodeGroup, plans: NodePlan[]): ScaleUp {
  const trials = plans.map((plan) => tryAlone(cluster, pod, plan));
  const outcomeOf = (trial: NodeTrial): ScaleUp => scaleUpAfter(cluster, pod, group, trial);
  const hopeful = trials.filter(({ filterReasons }) => filterReasons.length === 0);
  if (hopeful.length === 0) {
    const closest = maxBy(
      trials,
      ({ filterReasons, node }) => -filterReasons.length - 1 / (2 + node.allocatable("cpu")),
    );
    return closest ? outcomeOf(closest) : scaleUpOf(group, () => 1, "everything");
  }
  // The remaining filters depend on where a node is, so only the best-ranked plan of each zone is tried.
  const ranked = hopeful.sort((a, b) => rankOf(outcomeOf(b)) - rankOf(outcomeOf(a)));
  const placeOf = ({ plan }: NodeTrial): string =>
    `${zoneOf(plan.labels)} ${pod.spec.resourceClaims && plan.labels[INSTANCE_TYPE_LABEL]}`;
  const outcomes = new Map<string, ScaleUp>();
  for (const trial of ranked) {
    if (outcomes.has(placeOf(trial))) continue;
    const scaleUp = outcomeOf(tryInCluster(cluster, pod, trial));
    outcomes.set(placeOf(trial), scaleUp);
    if (rankOf(scaleUp) >= rankOf(outcomeOf(trial))) break;
  }
  return maxBy(outcomes.values(), rankOf) as ScaleUp;
}

/** Makes a function that judges the pod against a fresh node of a pool, with its DaemonSets, and then against the pool's limits. */
export function scaleUpPredictor(cluster: Cluster, pod: Pod): (pool: ScalablePool) => ScaleUp {
  const unplaced = unbound(pod);
  const wanted = alternativesOf(pod.spec);
  const known = cluster.cache(`scale-up for ${shapeKey(unplaced)}`, () => new Map<string, ScaleUp>());
  return ({ name, groups }) => {
    const remembered = known.get(name);
    if (remembered) return remembered;
    const outcomes = groups.map((group) => judgeGroup(cluster, unplaced, group, wanted));
    const best = (outcomes.length > 1 ? maxBy(outcomes, rankOf) : outcomes[0]) as ScaleUp;
    // There is one for nearly every pod and pool, and it costs less to make again than to keep.
    if (!("isUnselected" in best)) known.set(name, best);
    return best;
  };
}

export function predictScaleUp(cluster: Cluster, pod: Pod, pool: ScalablePool): ScaleUp {
  return scaleUpPredictor(cluster, pod)(pool);
}
