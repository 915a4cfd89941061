import { ensure } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { podsOf, subjectOf, workloadOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { uncreatedSubject } from "@/lib/diagnose/troubled";
import { formatRowId, parseRowId, type RowName, rowOfPod } from "@/lib/features/matrix/row-id";
import { STANDING_KINDS } from "@/lib/features/matrix/workload-index";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { isWorkload } from "@/lib/k8s/workloads";
import { isRunning } from "@/lib/simulate/changes/running";
import { isMirrorPod } from "@/lib/simulate/scale-up/daemons";

/** What a finding is about: a workload, another controller's pods, or a pod that has no controller. */
export interface Audited extends RowName {
  row: string;
  workload?: Workload;
  /** Those that run. */
  pods: Pod[];
}

function isAudited(cluster: Cluster, pod: Pod): boolean {
  return isRunning(cluster, pod) && !isMirrorPod(pod);
}

function withoutPods(row: string, workload: Workload | undefined): Audited {
  const { kind, namespace, name } = parseRowId(row);
  return { kind, namespace, name, row, workload, pods: [] };
}

/** By row id. */
export function auditedWorkloads(cluster: Cluster): Map<string, Audited> {
  const all = new Map<string, Audited>();
  for (const workload of STANDING_KINDS.flatMap((kind): Workload[] => cluster.list(kind))) {
    const row = formatRowId({ kind: workload.kind, namespace: namespaceOf(workload), name: workload.metadata.name });
    all.set(row, withoutPods(row, workload));
  }
  for (const { pods } of cluster.nodes) {
    for (const pod of pods) {
      if (!isAudited(cluster, pod)) continue;
      const row = rowOfPod(cluster, pod);
      ensure(all, row, () => withoutPods(row, workloadOf(cluster, pod))).pods.push(pod);
    }
  }
  return all;
}

/** One of them, as it is now. */
export function auditedWorkload(cluster: Cluster, row: string): Audited | undefined {
  const { kind, namespace, name } = parseRowId(row);
  const object = cluster.get(kind, name, namespace);
  const workload = object && isWorkload(object) ? object : undefined;
  const candidates = workload ? podsOf(cluster, workload) : cluster.list("Pod", namespace);
  const pods = candidates.filter((pod) => isAudited(cluster, pod) && rowOfPod(cluster, pod) === row);
  return workload || pods.length > 0 ? { ...withoutPods(row, workload), pods } : undefined;
}

/** A running pod of it or, if it has none, the one that it would create. */
export function sampleOf(cluster: Cluster, { workload, pods: [pod] }: Audited): Subject {
  return pod ? subjectOf(cluster, pod) : uncreatedSubject(cluster, workload as Workload);
}

/** A live cluster changes between the steps of an audit. */
export function stillRunning(cluster: Cluster, pods: readonly Pod[]): Pod[] {
  return pods.flatMap(({ metadata: { name, namespace } }) => {
    const pod = cluster.get("Pod", name, namespace);
    return pod && isRunning(cluster, pod) ? pod : [];
  });
}
