import { ensure } from "@/lib/base/collections";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { controllerRef } from "@/lib/cluster/ownership";
import { namespaceOf } from "@/lib/k8s/kinds";
import { HOSTNAME_LABEL } from "@/lib/k8s/selectors";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { SchedulingCycle } from "@/lib/scheduler/cycle";
import { hasKnownScheduler } from "@/lib/scheduler/profiles";
import { admit } from "@/lib/simulate/admission/admit";
import { drainablePods } from "@/lib/simulate/changes/node-changes";
import { replacementOf } from "@/lib/simulate/changes/replicas";
import { firstUnready, orderedSetOf } from "@/lib/simulate/changes/stateful-order";
import { samplePod } from "@/lib/simulate/controllers/desired-pods";
import { isSearchable } from "@/lib/simulate/node-search";
import { podKey } from "./equal-nodes";

// Most failures in a large cluster harm nobody, and that can be shown without playing them. A pod that is placed closes
// at most one node to the others. So a pod that has more open nodes than rivals gets one, in whatever order they come.

/** Nobody needs more: a node seldom holds over 110 pods. */
const ENOUGH = 128;

/** Whether placing it could close more than one node to other pods, or it may wait for something besides a node. */
function reachesFar({ spec: { affinity, resourceClaims, volumes, schedulingGates, nodeName } }: Pod): boolean {
  const repelling = affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  return Boolean(
    affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.length ||
      repelling.some(({ topologyKey }) => topologyKey !== HOSTNAME_LABEL) ||
      volumes?.some(({ ephemeral }) => ephemeral) ||
      resourceClaims?.length ||
      schedulingGates?.length ||
      nodeName,
  );
}

/** The nodes of each value of a label. Without a label, all nodes are one domain. */
function domainsOf(cluster: Cluster, key: string | undefined): (readonly NodeInfo[])[] {
  if (key === undefined) return [cluster.nodes];
  const find = (): NodeInfo[][] => {
    const domains = new Map<string, NodeInfo[]>();
    for (const node of cluster.nodes)
      if (key in node.labels) ensure(domains, node.labels[key] ?? "", () => []).push(node);
    return [...domains.values()];
  };
  return cluster.memo(`domains ${key}`, find, ["Node"]);
}

/**
 * How many nodes are open to an admitted pod, up to `ENOUGH`, or 0 if such a count proves nothing.
 * One spread constraint always allows its emptiest domain, so the count is then that of the domain with fewest.
 */
function openNodes(cluster: Cluster, pod: Pod): number {
  const constraints = pod.spec.topologySpreadConstraints ?? [];
  const [spread, second] = constraints.filter(({ whenUnsatisfiable }) => whenUnsatisfiable === "DoNotSchedule");
  if (second || (spread?.minDomains ?? 1) > 1 || reachesFar(pod) || !hasKnownScheduler(cluster, pod)) return 0;
  const topologySpreadConstraints = constraints.filter((each) => each !== spread);
  const cycle = new SchedulingCycle(cluster, { ...pod, spec: { ...pod.spec, topologySpreadConstraints } });
  if (!isSearchable(cycle) || cycle.filters.some(({ name }) => name === "PodTopologySpread")) return 0;
  const domains = domainsOf(cluster, spread?.topologyKey);
  let fewest = domains.length > 0 ? ENOUGH : 0;
  for (const nodes of domains) {
    let open = 0;
    for (const node of nodes) {
      if (open >= fewest) break;
      if (cycle.statusOn(node) === "pass") open++;
    }
    fewest = open;
  }
  return fewest;
}

function hasQuota(cluster: Cluster, pod: Pod): boolean {
  return cluster.list("ResourceQuota", namespaceOf(pod)).length > 0;
}

function openToReplacement(cluster: Cluster, pod: Pod): number {
  const set = orderedSetOf(cluster, pod);
  const owner = controllerRef(pod)?.kind;
  const isRemade = owner !== undefined && owner !== "Job" && owner !== "DaemonSet";
  if (!isRemade || (set && firstUnready(cluster, set))) return 0;
  const { pod: next, refusals } = admit(cluster, replacementOf(cluster, pod));
  const mayPassQuota = hasQuota(cluster, pod) && !isSameJson(next.spec.containers, pod.spec.containers);
  return refusals.length > 0 || mayPassQuota ? 0 : openNodes(cluster, next);
}

/** Whether a running pod is sure to come back on another node, though `rivals` other pods are placed first. */
export function isSureOfNode(cluster: Cluster, pod: Pod, rivals: number): boolean {
  const counts = cluster.cache(isSureOfNode, () => new Map<string, number>());
  // One of the open nodes may be its own.
  return ensure(counts, podKey(cluster, pod), () => openToReplacement(cluster, pod)) > rivals + 1;
}

/** Whether every pod that would leave the node is sure of another. */
export function isEasilyEmptied(cluster: Cluster, node: NodeInfo): boolean {
  const pods = drainablePods(node);
  return pods.every((pod) => isSureOfNode(cluster, pod, pods.length - 1));
}

/** Whether every new pod of a Deployment has a node, even if no old one left. */
export function isEasilyRolledOut(cluster: Cluster, workload: Workload): boolean {
  if (workload.kind !== "Deployment") return false;
  const { pod, refusals } = admit(cluster, samplePod(cluster, workload));
  return refusals.length === 0 && !hasQuota(cluster, pod) && openNodes(cluster, pod) >= (workload.spec.replicas ?? 1);
}
