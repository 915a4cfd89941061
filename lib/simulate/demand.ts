import { maxBy } from "@/lib/base/collections";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isBound, usesStorage } from "@/lib/k8s/claims";
import { hostPorts } from "@/lib/k8s/host-ports";
import { podRequests } from "@/lib/k8s/requests";
import type { Pod, PodSpec } from "@/lib/k8s/types/pod";
import type { ActiveFilter, SchedulingCycle } from "@/lib/scheduler/cycle";
import type { PluginName } from "@/lib/scheduler/plugins/registry";
import { podClaims } from "@/lib/scheduler/volumes/pod-claims";

// A pod's demand is what it asks of a node, whatever its name, labels and neighbours: room, ports, node labels,
// tolerated taints and reach to its volumes. Thousands of workloads have only a few demands between them.

/** These read nothing of a pod that `Demands` leaves out. */
const DEMAND_FILTERS: readonly PluginName[] = [
  "NodeUnschedulable",
  "NodeName",
  "TaintToleration",
  "NodeAffinity",
  "NodePorts",
  "NodeResourcesFit",
  "VolumeBinding",
];

/** A node that fails one of these fails it for every pod with the same demand. */
export function demandFilters({ filters }: SchedulingCycle): ActiveFilter[] {
  return filters.filter(({ name, state }) => DEMAND_FILTERS.includes(name) && !state.rejection);
}

/** Whether nothing but its demand, and the number of its volumes, decides where a pod fits. */
export function isJudgedByDemand(cycle: SchedulingCycle): boolean {
  const ofDemand = demandFilters(cycle);
  return cycle.filters.every((filter) => ofDemand.includes(filter) || filter.name === "NodeVolumeLimits");
}

interface Room {
  resource: string;
  copies: number;
}

/** Counts the copies of a pod that a node's free resources can hold, and names the resource that runs out first. */
export function roomCounter(cluster: Cluster, pod: Pod): (node: NodeInfo) => Room {
  const requests = [...podRequests(pod, cluster.features), ["pods", 1] as const].filter(([, amount]) => amount > 0);
  return (node) => {
    const rooms = requests.map(([resource, size]) => ({ resource, copies: Math.floor(node.free(resource) / size) }));
    return maxBy(rooms, ({ copies }) => -copies) as Room;
  };
}

/** Names pods' demands. */
export class Demands {
  private last: { spec: PodSpec; key: string } | undefined;

  constructor(private readonly cluster: Cluster) {}

  keyOf(pod: Pod): string {
    // Replicas come one after another, and share the parts of their specs.
    if (!this.last || !isSameJson(this.last.spec, pod.spec)) this.last = { spec: pod.spec, key: this.ofSpec(pod) };
    const { key } = this.last;
    return usesStorage(pod.spec) ? key + this.ofClaims(pod) : key;
  }

  private ofSpec(pod: Pod): string {
    const { features } = this.cluster;
    const { schedulerName, priority, nodeName, nodeSelector, affinity, tolerations } = pod.spec;
    const ofNode = [nodeName, nodeSelector, affinity?.nodeAffinity, tolerations];
    return JSON.stringify([schedulerName, priority, ofNode, [...podRequests(pod, features)], hostPorts(pod, features)]);
  }

  /** A bound CSI volume matters only by where it can attach. */
  private ofClaims(pod: Pod): string {
    const reaches = podClaims(this.cluster, pod).map(({ name, claim, volume }) =>
      claim && isBound(claim) && volume?.spec.csi ? volume.spec.nodeAffinity : `${pod.metadata.namespace}/${name}`,
    );
    return JSON.stringify(reaches);
  }
}
