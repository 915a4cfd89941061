import { type Finding, judge } from "@/lib/engine/judge";
import { isUnknown } from "@/lib/engine/reasons";
import { amountOf } from "@/lib/k8s/quantity";
import { podRequests } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import { type FreshNode, freshNode, localFindings } from "./fresh-node";
import type { Unsaid } from "./growth";
import { zoneOf } from "./likeness";
import { PLENTY } from "./machines";
import type { NodePlan } from "./node-plans";

/** How a pod fares on one planned node. */
export interface Trial {
  plan: NodePlan;
  node: NodeState;
  /** What certainly keeps the pod out. */
  findings: Finding[];
  unsaid?: Unsaid;
}

const TRIAL_NAME = "new-node";
const ZONAL = /zone|region/;

function withDevices(plan: NodePlan, resources: string[]): NodePlan {
  const { machine } = plan;
  const allocatable = {
    ...Object.fromEntries(resources.map((resource) => [resource, PLENTY])),
    ...machine.allocatable,
  };
  return { ...plan, machine: { ...machine, allocatable } };
}

function freshFor(cluster: Cluster, plan: NodePlan, pod: Pod): FreshNode {
  const resources = plan.machine.mayHaveDevices ? [...podRequests(pod, cluster.version).keys()] : [];
  const sized = resources.length > 0 ? withDevices(plan, resources) : plan;
  const key = `fresh node ${JSON.stringify([sized.labels, sized.taints, sized.machine.allocatable, plan.machine.sample?.name])}`;
  const dependsOn = ["Node", "DaemonSet", "CSINode", "ResourceSlice", "LimitRange", "RuntimeClass", "PriorityClass"];
  return cluster.memo(key, () => freshNode(cluster, sized, TRIAL_NAME), dependsOn);
}

/** A failure that rests on something which only the real node would show. */
function isDoubtful({ reason }: Finding, { machine, labels }: NodePlan): boolean {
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

function isAssured(cluster: Cluster, pod: Pod, { machine: { assured } }: NodePlan, node: NodeState): boolean {
  const hasRoom = ([resource, amount]: [string, number]): boolean =>
    amount === 0 || node.requested(resource) + amount <= amountOf(resource, assured?.[resource]);
  return !assured || [...podRequests(pod, cluster.version)].every(hasRoom);
}

/** Judges by the rules that need only the node, which costs little. */
export function tryAlone(cluster: Cluster, pod: Pod, plan: NodePlan): Trial {
  const { alone, node } = freshFor(cluster, plan, pod);
  const unsaid = !isAssured(cluster, pod, plan, node) ? "size" : plan.guessed ? "details" : undefined;
  return { plan, node, findings: localFindings(alone, pod), unsaid };
}

/** Adds the rules that look at other pods and at volumes, for which the node must be put in the cluster. */
export function tryInCluster(cluster: Cluster, pod: Pod, trial: Trial): Trial {
  const { objects } = freshFor(cluster, trial.plan, pod);
  const all = cluster.suppose(() => {
    for (const object of objects) cluster.put(object);
    return judge(cluster, pod).findings([cluster.node(TRIAL_NAME) as NodeState]);
  });
  const failures = all
    .filter(({ reason }) => !isUnknown(reason))
    .map((finding) => ({ ...finding, nodes: [trial.node] }));
  const findings = failures.filter((finding) => !isDoubtful(finding, trial.plan));
  const doubt = failures.length > 0 ? "details" : all.length > 0 ? "unread" : undefined;
  return { ...trial, findings, unsaid: trial.unsaid ?? doubt };
}
