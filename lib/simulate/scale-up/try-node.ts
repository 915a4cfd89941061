import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { amountOf } from "@/lib/k8s/quantity";
import { podRequests } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterReason } from "@/lib/scheduler/filter-result";
import { runFilters } from "@/lib/scheduler/run-filters";
import { isUnknown } from "@/lib/scheduler/unknowns";
import { zoneOf } from "./likeness";
import { PLENTY } from "./machines";
import type { NodePlan } from "./node-plans";
import type { UnknownOfNode } from "./scale-up";
import { localReasons, sharedTemplate, type TemplateNode } from "./template-node";

/** How a pod fares on one planned node. */
export interface NodeTrial {
  plan: NodePlan;
  node: NodeInfo;
  /** What certainly keeps the pod out. */
  filterReasons: FilterReason[];
  unknown?: UnknownOfNode;
}

const ZONAL = /zone|region/;

function withDevices(plan: NodePlan, resources: string[]): NodePlan {
  const { machine } = plan;
  const allocatable = {
    ...Object.fromEntries(resources.map((resource) => [resource, PLENTY])),
    ...machine.allocatable,
  };
  return { ...plan, machine: { ...machine, allocatable } };
}

function templateNodeFor(cluster: Cluster, plan: NodePlan, pod: Pod): TemplateNode {
  const resources = plan.machine.mayHaveDevices ? [...podRequests(pod, cluster.features).keys()] : [];
  return sharedTemplate(cluster, resources.length > 0 ? withDevices(plan, resources) : plan);
}

/** A failure that rests on something which only the real node would show. */
function needsRealNode({ reason }: FilterReason, { machine, labels }: NodePlan): boolean {
  const isZoneless = zoneOf(labels) === undefined && !(machine.sample && zoneOf(machine.sample.labels) === undefined);
  switch (reason.code) {
    case "no-storage-capacity":
      return reason.largest === 0;
    case "devices-unavailable":
      return !machine.sample && machine.mayHaveDevices === true;
    case "volume-affinity":
      return isZoneless && ZONAL.test(JSON.stringify(reason.required));
    case "no-volume-to-bind":
      return isZoneless && reason.why === "topology";
    case "spread-key-missing":
      return isZoneless && ZONAL.test(reason.constraint.topologyKey);
    case "affinity-key-missing":
      return isZoneless && ZONAL.test(reason.term.topologyKey);
    default:
      return false;
  }
}

function isAssured(cluster: Cluster, pod: Pod, { machine: { assured } }: NodePlan, node: NodeInfo): boolean {
  const hasRoom = ([resource, amount]: [string, number]): boolean =>
    amount === 0 || node.requested(resource) + amount <= amountOf(resource, assured?.[resource]);
  return !assured || [...podRequests(pod, cluster.features)].every(hasRoom);
}

/** Judges by the rules that need only the node, which costs little. */
export function tryAlone(cluster: Cluster, pod: Pod, plan: NodePlan): NodeTrial {
  const { alone, node } = templateNodeFor(cluster, plan, pod);
  const unknown = !isAssured(cluster, pod, plan, node) ? "size" : plan.guessed ? "details" : undefined;
  return { plan, node, filterReasons: localReasons(alone, pod), unknown };
}

/** Adds the rules that look at other pods and at volumes, for which the node must be put in the cluster. */
export function tryInCluster(cluster: Cluster, pod: Pod, trial: NodeTrial): NodeTrial {
  const { objects } = templateNodeFor(cluster, trial.plan, pod);
  const all = cluster.suppose((cluster) => {
    for (const object of objects) cluster.assume(object);
    return runFilters(cluster, pod).reasonsOn([cluster.node(trial.node.name) as NodeInfo]);
  });
  const failures = all
    .filter(({ reason }) => !isUnknown(reason))
    .map((filterReason) => ({ ...filterReason, nodes: [trial.node] }));
  const filterReasons = failures.filter((filterReason) => !needsRealNode(filterReason, trial.plan));
  const whyUnknown = failures.length > 0 ? "details" : all.length > 0 ? "unread" : undefined;
  return { ...trial, filterReasons, unknown: trial.unknown ?? whyUnknown };
}
