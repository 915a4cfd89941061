import { groupBy, maxBy, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, podsOf, subjectOf, workloadOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { refOf } from "@/lib/k8s/kinds";
import { isFinished, isPending, isRejected, unbound } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { replicasOf, templateOf } from "@/lib/k8s/workloads";
import type { FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import type { Reason } from "@/lib/scheduler/reasons";
import { runFilters } from "@/lib/scheduler/run-filters";
import { isUnknown } from "@/lib/scheduler/unknowns";
import type { CauseOf } from "../cause";

/** A kubelet repeats these of the scheduler's checks. Of taints it heeds only `NoExecute`. */
function isKubeletCheck({ filter, reason }: FilterReason): boolean {
  if (reason.code === "untolerated-taint") return reason.taint.effect === "NoExecute";
  return ["NodeResourcesFit", "NodeAffinity", "NodePorts"].includes(filter) && !isUnknown(reason);
}

function isUnseen(pod: Pod): boolean {
  return isPending(pod) && !pod.status?.containerStatuses && !pod.status?.initContainerStatuses;
}

/** Other pods that the kubelet has not taken yet hold no room there. */
function lacksOn(name: string, { cluster, pod }: FilterResult): Reason[] {
  return cluster.suppose((cluster) => {
    for (const other of [...(cluster.node(name)?.pods ?? [])].filter(isUnseen)) cluster.assumeGone(refOf(other));
    const node = cluster.node(name);
    const reasons = node ? runFilters(cluster, unbound(pod)).reasonsOn([node]) : [];
    return reasons.filter(isKubeletCheck).map(({ reason }) => reason);
  });
}

function isReplaced(cluster: Cluster, pod: Pod, workload: Workload | undefined): boolean {
  if (!workload) return false;
  const pods = podsOf(cluster, workload);
  if (workload.kind === "Job" || workload.kind === "CronJob")
    return pods.some(({ status }) => status?.phase === "Running" || status?.phase === "Succeeded");
  const running = pods.filter((each) => !isFinished(each) && !isPending(each));
  const replicas = replicasOf(workload);
  return replicas === undefined
    ? running.some(({ spec }) => spec.nodeName === pod.spec.nodeName)
    : running.length >= replicas;
}

/** The kubelet has refused the pod, or will, because `nodeName` put it on a node that cannot hold it. */
export function rejection(
  { pod, workload }: Subject,
  filterResult: FilterResult,
): CauseOf<"kubelet-rejected"> | undefined {
  const { cluster } = filterResult;
  const { nodeName = "" } = pod.spec;
  const named = workload !== undefined && templateOf(workload).spec.nodeName === nodeName;
  const isOver = isRejected(pod);
  if (!isOver && !(named && isUnseen(pod))) return undefined;
  const lacks = named ? lacksOn(nodeName, filterResult) : [];
  if (!isOver && lacks.length === 0) return undefined;
  // The pod itself has been lifted out of the cluster to be filtered.
  const rejected = unique([...(workload ? podsOf(cluster, workload) : []), pod]).filter(isRejected);
  const { reason, message } = (isOver ? pod : rejected.at(-1))?.status ?? {};
  const replaced = isOver && isReplaced(cluster, pod, workload);
  return { code: "kubelet-rejected", node: nodeName, reason, message, named, lacks, count: rejected.length, replaced };
}

/** A controller can pile up thousands of rejected pods. The newest stands for them, unless a Pending one does. */
export function rejectedSubjects(cluster: Cluster): Subject[] {
  const ownerOf = (pod: Pod): unknown => workloadOf(cluster, pod) ?? controllerRef(pod)?.uid ?? pod;
  return [...groupBy(cluster.podIndex.rejected, ownerOf).values()].flatMap((pods) => {
    const newest = maxBy(pods, ({ metadata }) => Date.parse(metadata.creationTimestamp ?? "") || 0) as Pod;
    const subject = subjectOf(cluster, newest);
    const { workload } = subject;
    const hasPending = workload !== undefined && podsOf(cluster, workload).some(isPending);
    return hasPending || isReplaced(cluster, newest, workload) ? [] : [subject];
  });
}
