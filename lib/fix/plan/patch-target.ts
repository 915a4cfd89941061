import { groupBy } from "@/lib/base/collections";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, podsOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { kindKey, namespaceOf } from "@/lib/k8s/kinds";
import { isFinished, isTerminating } from "@/lib/k8s/pods";
import type { KubeObject, LabelSelector, OwnerReference } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { strategyOf, templateOf, WORKLOAD_KINDS, withTemplate } from "@/lib/k8s/workloads";
import { gangOf } from "@/lib/simulate/queues/gangs";
import { beforeAdmission, beforeDaemonSet } from "./before-admission";
import type { Placement } from "./placement";
import type { FixTarget } from "./target";

/** The built-in object that a direct edit goes to: the outermost controller, or a pod that has none. */
export interface PatchTarget {
  subject: Subject;
  ref: Required<FixTarget>;
  /** The target itself, unless it is a pod or was not read. Without it, `before` is inferred from the pod. */
  workload?: Workload;
  before: Placement;
  /** The pods that the edit replaces. */
  pods: Pod[];
}

export function isLive(pod: Pod): boolean {
  return !isFinished(pod) && !isTerminating(pod);
}

function builtInController(object: KubeObject): OwnerReference | undefined {
  const reference = controllerRef(object);
  return reference && WORKLOAD_KINDS.some((kind) => kind === kindKey(reference)) ? reference : undefined;
}

/** The controller that names alone reveal. A Deployment calls its ReplicaSets after itself and their hash. */
export function namedController(pod: Pod): { kind: string; name: string } | undefined {
  const reference = builtInController(pod);
  const suffix = `-${pod.metadata.labels?.["pod-template-hash"]}`;
  if (reference?.kind !== "ReplicaSet" || !reference.name.endsWith(suffix)) return reference;
  return { kind: "Deployment", name: reference.name.slice(0, -suffix.length) };
}

/** An operator makes several kinds of pod. Those that are placed alike come from the same settings. */
function isPlacedAlike(a: Pod, b: Pod): boolean {
  const settings = ({ spec }: Pod): unknown => [
    [spec.nodeSelector, spec.affinity, spec.tolerations],
    spec.containers.map(({ name, resources }) => [name, resources]),
  ];
  return isSameJson(settings(a), settings(b));
}

/** The pods of the namespace whose controller has the same name as this pod's. */
function podsNamedAlike(cluster: Cluster, pod: Pod): Pod[] {
  const namespace = namespaceOf(pod);
  const nameOf = (each: Pod): string | undefined => (namedController(each) ?? controllerRef(each))?.name;
  const index = (): Map<string | undefined, Pod[]> => groupBy(cluster.list("Pod", namespace), nameOf);
  return cluster.memo(`pods by controller in ${namespace}`, index, ["Pod"]).get(nameOf(pod)) ?? [];
}

function siblingsOf(cluster: Cluster, pod: Pod): Pod[] {
  const [controller, owner] = [namedController(pod), controllerRef(pod)];
  const mates = owner ? [] : (gangOf(cluster, pod)?.members ?? []);
  const isMate = (other: Pod): boolean => other.metadata.name !== pod.metadata.name && isPlacedAlike(pod, other);
  if (!owner) return [pod, ...mates.filter(isMate)];
  const isSibling = (other: Pod): boolean =>
    controller
      ? namedController(other)?.name === controller.name && controllerRef(other)?.kind === owner.kind
      : isSameJson(controllerRef(other), owner) && isPlacedAlike(pod, other);
  const others = podsNamedAlike(cluster, pod).filter(({ metadata }) => metadata.name !== pod.metadata.name);
  return [pod, ...others.filter((other) => isLive(other) && isSibling(other))];
}

/** A Job that could create no pod is its own subject, but the edit belongs in the CronJob that made it. */
function outermost(cluster: Cluster, workload: Workload | undefined): Workload | undefined {
  const owner = workload && builtInController(workload);
  return (owner?.kind === "CronJob" && cluster.get("CronJob", owner.name, workload?.metadata.namespace)) || workload;
}

export function patchTargetOf(cluster: Cluster, subject: Subject): PatchTarget {
  const { pod } = subject;
  const workload = outermost(cluster, subject.workload);
  const namespace = namespaceOf(workload ?? pod);
  const unreadOwner = workload ? builtInController(workload) : namedController(pod);
  if (workload && (!unreadOwner || workload.kind === "Job")) {
    const ref = { kind: workload.kind, namespace, name: workload.metadata.name };
    const before = { template: templateOf(workload), strategy: strategyOf(workload) };
    return { subject, ref, workload, before, pods: podsOf(cluster, workload).filter(isLive) };
  }
  const { kind, name } = unreadOwner ?? { kind: "Pod", name: pod.metadata.name };
  const spec = kind === "DaemonSet" ? beforeDaemonSet(beforeAdmission(pod)) : beforeAdmission(pod);
  const template = workload ? templateOf(workload) : { metadata: { labels: pod.metadata.labels }, spec };
  return { subject, ref: { kind, namespace, name }, before: { template }, pods: siblingsOf(cluster, pod) };
}

/** What goes on existing when the pods are replaced. An operator's pod may come back under another name. */
export function lastingRef({ ref, subject }: PatchTarget): FixTarget {
  const owner = ref.kind === "Pod" ? controllerRef(subject.pod) : undefined;
  return owner ? { kind: owner.kind, namespace: ref.namespace, name: owner.name } : ref;
}

export function unscheduledPods({ pods }: PatchTarget): Pod[] {
  return pods.filter(({ spec }) => !spec.nodeName);
}

/** Whether a deleted pod is simply created again. A bare pod is not, and a Job counts it as failed. */
export function replacesDeletedPods({ ref }: PatchTarget): boolean {
  return !["Pod", "Job", "CronJob"].includes(ref.kind);
}

/** What the controller knows its pods by. These labels cannot be edited. */
export function selectorOf({ workload }: PatchTarget): LabelSelector | undefined {
  if (workload?.kind === "ReplicationController") return { matchLabels: workload.spec.selector };
  return workload?.kind === "CronJob" ? undefined : workload?.spec.selector;
}

export function withPlacement(workload: Workload, { template, strategy }: Placement): Workload {
  const changed = withTemplate(workload, template);
  if (changed.kind === "Deployment") return { ...changed, spec: { ...changed.spec, strategy } };
  if (changed.kind !== "StatefulSet" && changed.kind !== "DaemonSet") return changed;
  return { ...changed, spec: { ...changed.spec, updateStrategy: strategy } } as Workload;
}
