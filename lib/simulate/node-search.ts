import type { NodeInfo } from "@/lib/cluster/node-info";
import { priorityOf } from "@/lib/k8s/pods";
import { requestedBy } from "@/lib/k8s/requests";
import type { ActiveFilter, SchedulingCycle } from "@/lib/scheduler/cycle";
import { isFailure } from "@/lib/scheduler/status";
import { chooseVictims, compareCandidates, type PreemptionCandidate, podsBelow } from "@/lib/scheduler/victims";
import { demandFilters } from "./demand";

export interface NodeSearch {
  /** The first that fits. The other fields matter only without one. */
  node?: NodeInfo;
  /** Some node could not be judged. */
  unknown: boolean;
  /** Evicting pods of lower priority might open a node. */
  isEvictable: boolean;
  /** No pod with the same demand gets a node either, by preemption or without. */
  refusesDemand: boolean;
}

const SUMMED = ["cpu", "memory"];

/** Whether the nodes can be judged one by one. An error on one node would rule out the others too. */
export function isSearchable({ filters }: SchedulingCycle): boolean {
  return !filters.some(({ state }) => state.mayAbort);
}

/** Goes round the nodes from the one at `start`, until one fits. */
export function searchNodes(cycle: SchedulingCycle, start = 0): NodeSearch {
  const { cluster } = cycle;
  const { nodes } = cluster;
  // Room is what most nodes lack, so it is asked first.
  const ofDemand = demandFilters(cycle).sort((a, b) => Number(isRoom(b)) - Number(isRoom(a)));
  const isRefusedBy = (node: NodeInfo): boolean => {
    for (const filter of ofDemand) if (isFailure(filter.statusOn(node))) return true;
    return false;
  };
  let unknown = cluster.gap("Node") !== undefined;
  let refusesDemand = !unknown;
  for (let step = 0; step < nodes.length; step++) {
    const node = nodes[(start + step) % nodes.length] as NodeInfo;
    if (isRefusedBy(node)) continue;
    const status = cycle.statusOn(node);
    if (status === "pass") return { node, unknown, isEvictable: false, refusesDemand: false };
    unknown ||= status === "unknown";
    refusesDemand = false;
  }
  const isEvictable = nodes.some(mayOpenByEviction(cycle));
  return { unknown, isEvictable, refusesDemand: refusesDemand && !isEvictable };
}

function isRoom({ name }: ActiveFilter): boolean {
  return name === "NodeResourcesFit";
}

/** A quick test, which passes every node that eviction opens and few others. It reads only the pod's demand. */
function mayOpenByEviction(cycle: SchedulingCycle): (node: NodeInfo) => boolean {
  const { pod, cluster } = cycle;
  const priority = priorityOf(pod);
  const heldByLower = (node: NodeInfo): number[] => {
    const lower = [...node.pods].filter((other) => priorityOf(other) < priority);
    return SUMMED.map((resource) => requestedBy(lower, resource, cluster.features));
  };
  const asked = cycle.filters.some(isRoom)
    ? SUMMED.map((resource) => requestedBy([pod], resource, cluster.features))
    : [];
  const unmovable = demandFilters(cycle).filter((filter) => !isRoom(filter) && filter.name !== "NodePorts");
  const slots = SUMMED.map((resource) => cluster.slotOf(resource));
  const key = `held below ${priority}`;
  return (node) => {
    if (node.lowestPriority >= priority) return false;
    const held = node.fromPods(key, heldByLower);
    const exceedsRoom = (amount: number, index: number): boolean =>
      amount > 0 && amount > node.freeAt(slots[index] as number) + (held[index] as number);
    return !asked.some(exceedsRoom) && !unmovable.some((filter) => isFailure(filter.statusOn(node)));
  };
}

const SAMPLED_CANDIDATES = 4;

/** The scheduler compares a hundred nodes. This compares a few of those that hold the least important pods. */
export function sampledPreemption(cycle: SchedulingCycle, start = 0): PreemptionCandidate | undefined {
  const { cluster, pod } = cycle;
  const { nodes } = cluster;
  const mayOpen = mayOpenByEviction(cycle);
  const candidates: PreemptionCandidate[] = [];
  // Each pass takes the nodes of one lowest priority, and finds the next.
  for (let lowest = Number.NEGATIVE_INFINITY; lowest < priorityOf(pod) && candidates.length === 0; ) {
    let next = Number.POSITIVE_INFINITY;
    for (let step = 0; step < nodes.length && candidates.length < SAMPLED_CANDIDATES; step++) {
      const node = nodes[(start + step) % nodes.length] as NodeInfo;
      if (node.lowestPriority > lowest) next = Math.min(next, node.lowestPriority);
      if (node.lowestPriority !== lowest || !mayOpen(node)) continue;
      const status = cycle.statusOn(node);
      if (!isFailure(status) || status.code !== "Unschedulable") continue;
      const evictions = cycle.evictionsOn(node, podsBelow(priorityOf(pod), node));
      if (evictions.status() === "pass") candidates.push(chooseVictims(cluster, pod, node, evictions));
    }
    lowest = next;
  }
  return candidates.sort(compareCandidates)[0];
}
