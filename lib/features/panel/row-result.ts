import type { Cluster, NotPromise } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import type { Column } from "@/lib/features/matrix/columns";
import { reachOf } from "@/lib/features/matrix/replicas";
import type { Row } from "@/lib/features/matrix/rows";
import { refOf } from "@/lib/k8s/kinds";
import { unbound } from "@/lib/k8s/pods";
import { templateOf } from "@/lib/k8s/workloads";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { runFilters, withFilterResult } from "@/lib/scheduler/run-filters";
import { targetNodeName } from "@/lib/simulate/controllers/daemon-pods";

export function isRunningDaemonSet({ kind, subject }: Row): boolean {
  return kind === "DaemonSet" && subject.state === "running" && subject.workload !== undefined;
}

/**
 * Judges the pod that stands for a row. Each pod of a running DaemonSet is tied to its node, so the question there is
 * which nodes would take such a pod if none ran yet.
 */
export function withRowResult<Result extends NotPromise>(
  cluster: Cluster,
  row: Row,
  read: (filterResult: FilterResult) => Result,
): Result {
  const { pod, workload } = row.subject;
  if (!workload || !isRunningDaemonSet(row)) return withFilterResult(cluster, pod, read);
  const spec = { ...pod.spec, affinity: templateOf(workload).spec.affinity };
  return cluster.suppose((cluster) => {
    for (const sibling of row.subjects) cluster.assumeGone(refOf(sibling.pod));
    return read(runFilters(cluster, unbound({ ...pod, spec })));
  });
}

/** A cell covers all of a workload's pods, so its evidence is about a pod that belongs or fits in that column. */
export function rowForColumn(cluster: Cluster, row: Row, column: Column | undefined): Row {
  if (!column || row.subjects.length < 2) return row;
  const names = new Set(column.nodes.map(({ name }) => name));
  const isHere = ({ pod }: Subject): boolean => names.has(targetNodeName(pod) ?? "");
  if (isHere(row.subject)) return row;
  const here = row.subjects.find(isHere);
  if (here || row.subject.state !== "running" || row.kind === "DaemonSet")
    return { ...row, subject: here ?? row.subject };
  const pods = row.subjects.map(({ pod }) => pod);
  const { open } = reachOf(cluster, pods);
  const welcome = [...open].find(([node]) => names.has(node))?.[1];
  return { ...row, subject: row.subjects.find(({ pod }) => pod === welcome) ?? row.subject };
}
