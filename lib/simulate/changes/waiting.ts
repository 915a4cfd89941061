import { ensure } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { compareByCreation } from "@/lib/cluster/object-store";
import { shapeKey } from "@/lib/cluster/shape";
import { isTerminating, priorityOf } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import { SchedulingCycle } from "@/lib/scheduler/cycle";
import { frameworkOf, localOnly } from "@/lib/scheduler/framework";
import { preempt } from "@/lib/scheduler/preemption";
import { hasKnownScheduler } from "@/lib/scheduler/profiles";
import { runFilters } from "@/lib/scheduler/run-filters";
import { isFailure } from "@/lib/scheduler/status";
import { Demands, demandFilters } from "../demand";
import { isSearchable, searchNodes } from "../node-search";
import type { IncomingPod } from "./outcome";

function isBeingTried(cluster: Cluster, pod: Pod): boolean {
  return (
    !pod.spec.nodeName && !pod.spec.schedulingGates?.length && !isTerminating(pod) && hasKnownScheduler(cluster, pod)
  );
}

interface Standing {
  /** Absent for a pod that is making room for itself by preemption: no change gets the credit or the blame. */
  as?: Omit<IncomingPod, "pod">;
  /** It holds for every pod with the same demand. */
  refusesDemand?: boolean;
}

function standingOf(cluster: Cluster, pod: Pod): Standing {
  const cycle = new SchedulingCycle(cluster, pod);
  const search = isSearchable(cycle) ? searchNodes(cycle) : undefined;
  if (search?.node) return { as: { role: "queued" } };
  if (!search || search.isEvictable || pod.status?.nominatedNodeName) {
    const filterResult = runFilters(cluster, pod);
    if (filterResult.verdict === "fits") return { as: { role: "queued" } };
    if (["possible", "waiting"].includes(preempt(filterResult).outcome)) return {};
  }
  const local = demandFilters(cycle).filter(({ plugin }) => plugin.isLocal);
  const locallyOpenNodes = cluster.nodes.filter((node) => !local.some((filter) => isFailure(filter.statusOn(node))));
  return { as: { role: "pending", locallyOpenNodes }, refusesDemand: search?.refusesDemand };
}

function findWaitingPods(cluster: Cluster): IncomingPod[] {
  const [byShape, byDemand, demands] = [new Map<string, Standing>(), new Map<string, Standing>(), new Demands(cluster)];
  return cluster
    .pendingPods()
    .filter((pod) => isBeingTried(cluster, pod))
    .sort(compareByCreation)
    .flatMap((pod) => {
      const demand = demands.keyOf(pod);
      const shared = pod.status?.nominatedNodeName ? undefined : byDemand.get(demand);
      const standing = shared ?? ensure(byShape, shapeKey(pod), () => standingOf(cluster, pod));
      if (standing.refusesDemand) byDemand.set(demand, standing);
      return standing.as ? { ...standing.as, pod } : [];
    });
}

/** The pods that the scheduler is trying already, oldest first. */
export function waitingPods(cluster: Cluster): IncomingPod[] {
  return cluster.memo(waitingPods, () => findWaitingPods(cluster));
}

/** Whether a pod that had no node is worth judging again, by a look at the few nodes that could have opened to it. */
export function mayHaveOpening(
  cluster: Cluster,
  { pod, locallyOpenNodes }: IncomingPod,
  changed: readonly NodeInfo[],
): boolean {
  if (!locallyOpenNodes || changed.some((node) => node.lowestPriority < priorityOf(pod))) return true;
  let open = [...changed, ...locallyOpenNodes].filter(({ index }) => index >= 0);
  // The local filters are cheap to prepare, and usually leave no node for the others.
  for (const framework of [localOnly(frameworkOf(cluster, pod)), frameworkOf(cluster, pod)]) {
    const cycle = open.length > 0 && new SchedulingCycle(cluster, pod, framework);
    if (cycle) open = open.filter((node) => !isFailure(cycle.statusOn(node)));
  }
  return open.length > 0;
}
