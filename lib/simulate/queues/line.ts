import { compareText, groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { namespaceOf } from "@/lib/k8s/kinds";
import { ADMISSION_GATED_BY } from "@/lib/k8s/queues";
import { matchesSelector } from "@/lib/k8s/selectors";
import type { Condition } from "@/lib/k8s/types/meta";
import type { ClusterQueue, KueueWorkload } from "@/lib/k8s/types/queue";
import { conditionThatIs, getKueue, isStopped, QUOTA_KINDS, refusalOf } from "./objects";
import { isVariant, openWorkloads } from "./workloads";

/** The Workloads that compete for one ClusterQueue, in the order in which Kueue tries them. */
export interface Line {
  workloads: KueueWorkload[];
  /** From 0. */
  places: Map<KueueWorkload, number>;
}

/** A queue without a selector admits no namespace. Undefined when the namespace's labels were not read. */
export function admitsNamespace(cluster: Cluster, { spec }: ClusterQueue, name: string): boolean | undefined {
  const namespace = cluster.get("Namespace", name);
  if (!namespace) return spec.namespaceSelector ? undefined : false;
  return matchesSelector(spec.namespaceSelector, { "kubernetes.io/metadata.name": name, ...namespace.metadata.labels });
}

/** Whether the condition is there because the pods did not become ready in time, or an admission check failed. */
function isForFailedStart(condition: Condition | undefined): boolean {
  return condition?.reason === "PodsReadyTimeout" || condition?.reason === "AdmissionCheck";
}

export function isBackingOff(workload: KueueWorkload): boolean {
  if (isForFailedStart(conditionThatIs("False", "Requeued", workload))) return true;
  return workload.status?.requeueState?.requeueAt !== undefined && !conditionThatIs("True", "Requeued", workload);
}

function queueOfContender(cluster: Cluster, workload: KueueWorkload): string | undefined {
  const { spec, status, metadata } = workload;
  const isAside =
    spec.active === false ||
    metadata.annotations?.[ADMISSION_GATED_BY] ||
    refusalOf(workload)?.reason === "OnHold" ||
    isBackingOff(workload);
  if (status?.admission || isAside || isVariant(workload)) return undefined;
  const local = getKueue(cluster, "LocalQueue", spec.queueName, metadata.namespace);
  const queue = local && !isStopped(local) ? getKueue(cluster, "ClusterQueue", local.spec.clusterQueue) : undefined;
  return queue && admitsNamespace(cluster, queue, namespaceOf(workload)) !== false ? queue.metadata.name : undefined;
}

/** A Workload that was evicted for not starting, or by a check, goes to the back. */
function queuedAt(workload: KueueWorkload): string {
  const evicted = conditionThatIs("True", "Evicted", workload);
  return (isForFailedStart(evicted) ? evicted?.lastTransitionTime : workload.metadata.creationTimestamp) ?? "";
}

/** Times are whole seconds. Of two that arrived in the same one, Kueue has so far tried only the one in front. */
function compareTurns(a: KueueWorkload, b: KueueWorkload): number {
  const wasTried = (workload: KueueWorkload): number => Number(workload.status?.resourceRequests !== undefined);
  return (
    (b.spec.priority ?? 0) - (a.spec.priority ?? 0) ||
    compareText(queuedAt(a), queuedAt(b)) ||
    wasTried(b) - wasTried(a) ||
    compareText(a.metadata.uid ?? "", b.metadata.uid ?? "")
  );
}

function findLines(cluster: Cluster): Map<string | undefined, Line> {
  const byQueue = groupBy(openWorkloads(cluster), (workload) => queueOfContender(cluster, workload));
  byQueue.delete(undefined);
  return new Map(
    [...byQueue].map(([name, workloads]) => {
      workloads.sort(compareTurns);
      return [name, { workloads, places: new Map(workloads.map((workload, place) => [workload, place])) }];
    }),
  );
}

export function lineOf(cluster: Cluster, { metadata }: ClusterQueue): Line {
  const lines = cluster.memo(findLines, () => findLines(cluster), [...QUOTA_KINDS, "Namespace"]);
  return lines.get(metadata.name) ?? { workloads: [], places: new Map() };
}
