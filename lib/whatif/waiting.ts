import { DEFAULT_SCHEDULER } from "@/lib/causes/schedulers";
import { type FilterName, isRefusal } from "@/lib/engine/filter";
import { FILTERS } from "@/lib/engine/filters/registry";
import { judge } from "@/lib/engine/judge";
import { preempt } from "@/lib/engine/preemption";
import { compareText, ensure } from "@/lib/k8s/collections";
import { isTerminating, priorityOf } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import { shapeKey } from "@/lib/model/shape";
import type { Seeker } from "./outcome";

/** A node that one of these closes opens only when it, or what runs on it, changes. */
const LOCAL_FILTERS: FilterName[] = [
  "TaintToleration",
  "NodeResourcesFit",
  "NodeAffinity",
  "NodeUnschedulable",
  "NodePorts",
];

export function usesDefaultScheduler({ spec: { schedulerName = DEFAULT_SCHEDULER } }: Pod): boolean {
  return schedulerName === DEFAULT_SCHEDULER;
}

function isBeingTried(pod: Pod): boolean {
  return !pod.spec.nodeName && !pod.spec.schedulingGates?.length && !isTerminating(pod) && usesDefaultScheduler(pod);
}

/** A pod that is making room for itself by preemption is left to it: no change gets the credit or the blame. */
function standingOf(cluster: Cluster, pod: Pod): Omit<Seeker, "pod">[] {
  const judgement = judge(cluster, pod);
  if (judgement.verdict === "fits") return [{ role: "queued" }];
  if (["possible", "waiting"].includes(preempt(judgement).outcome)) return [];
  const checks = judgement.filters.filter(({ name }) => LOCAL_FILTERS.includes(name)).map(({ check }) => check);
  return [
    {
      role: "pending",
      roomyNodes: cluster.nodes.filter((node) => checks.every((check) => !isRefusal(check.test(node)))),
    },
  ];
}

function findWaitingPods(cluster: Cluster): Seeker[] {
  const standings = new Map<string, Omit<Seeker, "pod">[]>();
  return cluster
    .pendingPods()
    .filter(isBeingTried)
    .sort((a, b) => compareText(a.metadata.creationTimestamp ?? "", b.metadata.creationTimestamp ?? ""))
    .flatMap((pod) =>
      ensure(standings, shapeKey(pod), () => standingOf(cluster, pod)).map((standing) => ({ ...standing, pod })),
    );
}

/** The pods that the scheduler is trying already, oldest first. */
export function waitingPods(cluster: Cluster): Seeker[] {
  return cluster.memo(waitingPods, () => findWaitingPods(cluster));
}

/** Whether a pod that had no node is worth judging again, by a look at the few nodes that could have opened to it. */
export function mayHaveOpening(cluster: Cluster, { pod, roomyNodes }: Seeker, changed: readonly NodeState[]): boolean {
  if (!roomyNodes || changed.some((node) => node.lowestPriority < priorityOf(pod))) return true;
  let open = [...changed, ...roomyNodes].filter(({ index }) => index >= 0);
  for (const filter of FILTERS) {
    const check = open.length > 0 && filter.prepare(pod, cluster);
    if (check) open = open.filter((node) => !isRefusal(check.test(node)));
  }
  return open.length > 0;
}
