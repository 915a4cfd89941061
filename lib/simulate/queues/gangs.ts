import { groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { type KindKey, namespaceOf } from "@/lib/k8s/kinds";
import { isFinished, isTerminating, usesDefaultScheduler } from "@/lib/k8s/pods";
import { COSCHEDULING_LABEL, POD_GROUP_NAME, POD_GROUP_SIZE, schedulingGroupOf, VOLCANO_GROUP } from "@/lib/k8s/queues";
import type { Condition, KubeObject } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { PodGroup, SchedulingWorkload } from "@/lib/k8s/types/queue";
import { labelOrAnnotation } from "./workloads";

export type GangSystem = "Kubernetes" | "Kueue" | "Volcano" | "coscheduling";

interface GroupRef {
  system: GangSystem;
  /** Kueue's groups have no object. */
  kind?: KindKey;
  name: string;
  /** In Kubernetes 1.35, one object holds several groups, and each may have several replicas. */
  part?: string;
}

/** Pods that start together or not at all. */
export interface Gang extends GroupRef {
  namespace: string;
  /** How many must start. Absent if the group's object is missing or was not read. */
  minimum?: number;
  /** Those that run or wait. */
  members: Pod[];
  succeeded: number;
  /** The node label on which all members must agree. */
  topologyKey?: string;
  /** What its scheduler says of it. */
  phase?: string;
  condition?: Condition;
  /** Volcano's. */
  queue?: string;
}

function groupRefOf(pod: Pod): GroupRef | undefined {
  const { metadata, spec } = pod;
  const own = schedulingGroupOf(pod);
  const part = spec.workloadRef && `${spec.workloadRef.podGroup}/${spec.workloadRef.podGroupReplicaKey ?? ""}`;
  if (own) return own.name ? { system: "Kubernetes", ...own, part } : undefined;
  const inKueue = labelOrAnnotation(pod, POD_GROUP_NAME);
  if (inKueue) return { system: "Kueue", name: inKueue };
  const inVolcano = usesDefaultScheduler(pod) ? undefined : metadata.annotations?.[VOLCANO_GROUP];
  if (inVolcano) return { system: "Volcano", kind: "PodGroup.scheduling.volcano.sh", name: inVolcano };
  const name = metadata.labels?.[COSCHEDULING_LABEL];
  return name ? { system: "coscheduling", kind: "PodGroup.scheduling.x-k8s.io", name } : undefined;
}

export function gangId(pod: Pod): string | undefined {
  const ref = groupRefOf(pod);
  return ref && `${namespaceOf(pod)} ${ref.system} ${ref.name} ${ref.part}`;
}

function podsByGang(cluster: Cluster, namespace: string): Map<string | undefined, Pod[]> {
  return cluster.memo(`gangs in ${namespace}`, () => groupBy(cluster.list("Pod", namespace), gangId), ["Pod"]);
}

/** Kubernetes reports trouble as `PodGroupScheduled: False`, and Volcano as `Unschedulable: True`. */
function complaintOf({ status }: PodGroup): Condition | undefined {
  return status?.conditions?.findLast(({ type, status }) => status === (type === "Unschedulable" ? "True" : "False"));
}

/** Undefined for a group whose policy lets its pods start one by one. */
function termsOf(object: KubeObject, { spec }: Pod): Partial<Gang> | undefined {
  if (object.kind === "Workload") {
    const group = (object as SchedulingWorkload).spec.podGroups?.find(
      ({ name }) => name === spec.workloadRef?.podGroup,
    );
    return group && !group.policy?.gang ? undefined : { minimum: group?.policy?.gang?.minCount };
  }
  const group = object as PodGroup;
  const { schedulingPolicy, minMember, schedulingConstraints, queue } = group.spec;
  const minimum = schedulingPolicy?.gang?.minCount ?? minMember;
  if (!minimum) return undefined;
  const topologyKey = schedulingConstraints?.topology?.[0]?.key;
  return { minimum, topologyKey, queue, phase: group.status?.phase, condition: complaintOf(group) };
}

export function gangOf(cluster: Cluster, pod: Pod): Gang | undefined {
  const ref = groupRefOf(pod);
  if (!ref) return undefined;
  const namespace = namespaceOf(pod);
  const object = ref.kind === undefined ? undefined : cluster.get(ref.kind, ref.name, namespace);
  // The label does nothing unless the plugin is installed, and only a PodGroup or another scheduler shows that it is.
  if (!object && ref.system === "coscheduling" && usesDefaultScheduler(pod)) return undefined;
  const size = Number(pod.metadata.annotations?.[POD_GROUP_SIZE]);
  const terms = object ? termsOf(object, pod) : { minimum: ref.system === "Kueue" && size > 0 ? size : undefined };
  const pods = podsByGang(cluster, namespace).get(gangId(pod)) ?? [];
  const members = pods.filter((each) => !isFinished(each) && !isTerminating(each));
  const succeeded = pods.filter(({ status }) => status?.phase === "Succeeded").length;
  // Kueue and Volcano count a pod that has done its work as still one of the group.
  return terms && { ...ref, namespace, ...terms, members, succeeded: /Kueue|Volcano/.test(ref.system) ? succeeded : 0 };
}
