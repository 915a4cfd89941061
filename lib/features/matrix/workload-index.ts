import { ensure } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { workloadOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { troubledSubjects } from "@/lib/diagnose/troubled";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { formatRowId, type RowName, rowNameOf } from "./row-id";

/** A workload and its pods, before any is judged. */
export interface IndexedWorkload extends RowName {
  id: string;
  workload?: Workload;
  troubled: Subject[];
  /** In no lasting order. */
  running: Pod[];
}

/** These get a row even with no pod. A finished Job or an old ReplicaSet does not. */
export const STANDING_KINDS = ["Deployment", "StatefulSet", "DaemonSet", "CronJob"] as const;

function indexWorkloads(cluster: Cluster): Map<string, IndexedWorkload> {
  const entries = new Map<string, IndexedWorkload>();
  const entryFor = (name: RowName, workload: Workload | undefined): IndexedWorkload => {
    const id = formatRowId(name);
    return ensure(entries, id, () => ({ id, workload, troubled: [], running: [], ...name }));
  };

  for (const subject of troubledSubjects(cluster))
    entryFor(rowNameOf(subject), subject.workload).troubled.push(subject);

  for (const replicas of cluster.podIndex.runningByController()) {
    const pod = replicas.values().next().value as Pod;
    const workload = workloadOf(cluster, pod);
    const { running } = entryFor(rowNameOf({ pod, workload }), workload);
    for (const replica of replicas) running.push(replica);
  }

  for (const kind of STANDING_KINDS) {
    for (const workload of cluster.list(kind)) {
      entryFor({ kind, namespace: namespaceOf(workload), name: workload.metadata.name }, workload);
    }
  }
  return entries;
}

/** Every workload, by row id. */
export function workloadIndex(cluster: Cluster): ReadonlyMap<string, IndexedWorkload> {
  return cluster.memo(workloadIndex, () => indexWorkloads(cluster));
}
