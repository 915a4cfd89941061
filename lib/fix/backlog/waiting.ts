import { compareText, ensure, groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isDaemonPod } from "@/lib/cluster/ownership";
import { shapeKey } from "@/lib/cluster/shape";
import { hostPorts } from "@/lib/k8s/host-ports";
import { isTerminating, priorityOf } from "@/lib/k8s/pods";
import { podRequests } from "@/lib/k8s/requests";
import { ZONE_LABEL } from "@/lib/k8s/selectors";
import type { Pod } from "@/lib/k8s/types/pod";
import { hasKnownScheduler } from "@/lib/scheduler/profiles";
import { runFilters } from "@/lib/scheduler/run-filters";
import { dependsOnSiblings } from "@/lib/simulate/order";

/** Waiting pods of one shape. */
export interface WaitingPods {
  pods: [Pod, ...Pod[]];
  /** How many of them the present nodes have no room for, once the pods ahead of them have taken theirs. */
  unplaced: number;
}

/** Whether the scheduler is trying the pod, and only the room on a node decides how many like it fit there. */
export function needsOnlyRoom(cluster: Cluster, pod: Pod): boolean {
  const { spec, status } = pod;
  const isHeld = spec.nodeName || status?.nominatedNodeName || spec.schedulingGates?.length || isTerminating(pod);
  // A spread over zones needs no extra nodes, as long as each zone gets its share of them.
  const narrow = spec.topologySpreadConstraints?.filter(({ topologyKey }) => topologyKey !== ZONE_LABEL);
  const isParticular =
    dependsOnSiblings({ ...spec, topologySpreadConstraints: narrow }) ||
    spec.resourceClaims ||
    hostPorts(pod, cluster.features).length > 0;
  return !isHeld && !isParticular && !isDaemonPod(pod) && hasKnownScheduler(cluster, pod);
}

function inQueueOrder(a: Pod, b: Pod): number {
  const createdAt = ({ metadata }: Pod): string => metadata.creationTimestamp ?? "";
  return priorityOf(b) - priorityOf(a) || compareText(createdAt(a), createdAt(b));
}

function findWaiting(cluster: Cluster): WaitingPods[] {
  const queue = cluster.pendingPods().filter((pod) => needsOnlyRoom(cluster, pod));
  const taken = new Map<string, Float64Array>();
  return [...groupBy(queue.sort(inQueueOrder), shapeKey).values()].map((alike) => {
    const pods = alike as WaitingPods["pods"];
    const needs = [...podRequests(pods[0], cluster.features), ["pods", 1] as const]
      .filter(([, amount]) => amount > 0)
      .map(([resource, amount]) => ({
        slot: cluster.slotOf(resource),
        amount,
        used: ensure(taken, resource, () => new Float64Array(cluster.nodes.length)),
      }));
    const roomOn = (node: NodeInfo): number =>
      needs.reduce(
        (least, { slot, amount, used }) =>
          Math.min(least, Math.floor((node.freeAt(slot) - (used[node.index] ?? 0)) / amount)),
        pods.length,
      );
    let unplaced = pods.length;
    for (const node of runFilters(cluster, pods[0]).feasible) {
      const count = Math.min(unplaced, roomOn(node));
      if (count <= 0) continue;
      for (const { amount, used } of needs) used[node.index] = (used[node.index] ?? 0) + count * amount;
      unplaced -= count;
      if (unplaced === 0) break;
    }
    return { pods, unplaced };
  });
}

/** The pods that compete for any new node, in the order of the scheduler's queue. */
export function waitingForRoom(cluster: Cluster): WaitingPods[] {
  return cluster.memo(waitingForRoom, () => findWaiting(cluster).filter(({ unplaced }) => unplaced > 0));
}
