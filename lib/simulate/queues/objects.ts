import type { Cluster } from "@/lib/cluster/cluster";
import type { Gap } from "@/lib/cluster/coverage";
import type { KindKey } from "@/lib/k8s/kinds";
import type { Condition, KubeObject } from "@/lib/k8s/types/meta";
import type {
  AdmissionCheck,
  ClusterQueue,
  Cohort,
  KueueWorkload,
  LocalQueue,
  ResourceFlavor,
  Topology,
} from "@/lib/k8s/types/queue";

interface KueueObjects {
  Workload: KueueWorkload;
  LocalQueue: LocalQueue;
  ClusterQueue: ClusterQueue;
  Cohort: Cohort;
  ResourceFlavor: ResourceFlavor;
  AdmissionCheck: AdmissionCheck;
  Topology: Topology;
  WorkloadPriorityClass: KubeObject;
}

export type KueueKind = keyof KueueObjects;

export function kueueKey(kind: KueueKind): KindKey {
  return `${kind}.kueue.x-k8s.io`;
}

/** What the order of a queue and the use of its quota depend on. */
export const QUOTA_KINDS = (["Workload", "LocalQueue", "ClusterQueue", "Cohort"] as const).map(kueueKey);

/** A snapshot from an earlier podfit keeps only an outline of Kueue's objects, which must not pass for the truth. */
function isOutline(cluster: Cluster): boolean {
  const key = kueueKey("LocalQueue");
  const find = (): boolean => cluster.list(key).some(({ spec, status }) => !spec?.clusterQueue && !status);
  return cluster.memo(isOutline, find, [key]);
}

export function listKueue<Kind extends KueueKind>(
  cluster: Cluster,
  kind: Kind,
  namespace?: string,
): KueueObjects[Kind][] {
  return isOutline(cluster) ? [] : (cluster.list(kueueKey(kind), namespace) as KubeObject[] as KueueObjects[Kind][]);
}

export function getKueue<Kind extends KueueKind>(
  cluster: Cluster,
  kind: Kind,
  name: string | undefined,
  namespace?: string,
): KueueObjects[Kind] | undefined {
  if (name === undefined || isOutline(cluster)) return undefined;
  return cluster.get(kueueKey(kind), name, namespace) as KubeObject | undefined as KueueObjects[Kind] | undefined;
}

export function kueueGap(cluster: Cluster, kind: KueueKind, namespace?: string): Gap | undefined {
  return isOutline(cluster) ? { kind: kueueKey(kind), cause: "absent" } : cluster.gap(kueueKey(kind), namespace);
}

type Reporting = { status?: { conditions?: Condition[] } } | undefined;

/** The condition of this type, if it has this status. */
export function conditionThatIs(status: "True" | "False", type: string, object: Reporting): Condition | undefined {
  return object?.status?.conditions?.find((each) => each.type === type && each.status === status);
}

export function isAdmitted(workload: KueueWorkload): boolean {
  return conditionThatIs("True", "Admitted", workload) !== undefined;
}

/** Kueue's own last word on why it has given the Workload no quota. */
export function refusalOf(workload: KueueWorkload): Condition | undefined {
  return conditionThatIs("False", "QuotaReserved", workload);
}

export function isStopped({ spec }: LocalQueue | ClusterQueue): boolean {
  return (spec.stopPolicy ?? "None") !== "None";
}
