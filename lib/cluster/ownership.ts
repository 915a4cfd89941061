import { isKind, kindKey } from "@/lib/k8s/kinds";
import { isPending, isRejected } from "@/lib/k8s/pods";
import type { KubeObject, OwnerReference } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { isWorkload } from "@/lib/k8s/workloads";
import type { Cluster } from "./cluster";
import type { Subject } from "./subject";

export function controllerRef({ metadata }: KubeObject): OwnerReference | undefined {
  return metadata.ownerReferences?.find(({ controller }) => controller);
}

export function isDaemonPod(pod: Pod): boolean {
  return controllerRef(pod)?.kind === "DaemonSet";
}

/** The object's direct controller, if that is a built-in workload and was read. */
export function controllingWorkload(cluster: Cluster, object: KubeObject): Workload | undefined {
  const reference = controllerRef(object);
  const owner = reference && cluster.get(kindKey(reference), reference.name, object.metadata.namespace);
  return owner && isWorkload(owner) ? owner : undefined;
}

/** A Deployment names its ReplicaSets after itself and the hash, which serves when those were not read. */
function deploymentByName(cluster: Cluster, pod: Pod): Workload | undefined {
  const reference = controllerRef(pod);
  const suffix = `-${pod.metadata.labels?.["pod-template-hash"]}`;
  if (reference?.kind !== "ReplicaSet" || !reference.name.endsWith(suffix)) return undefined;
  return cluster.get("Deployment", reference.name.slice(0, -suffix.length), pod.metadata.namespace);
}

/** The outermost built-in controller of a pod: the Deployment, not its ReplicaSet. */
export function workloadOf(cluster: Cluster, pod: Pod): Workload | undefined {
  const direct = controllingWorkload(cluster, pod);
  return direct ? (controllingWorkload(cluster, direct) ?? direct) : deploymentByName(cluster, pod);
}

/** A workload's pods, of every revision and phase. */
export function podsOf(cluster: Cluster, workload: Workload): Pod[] {
  const podsAmong = (objects: KubeObject[]): Pod[] => objects.filter((object) => isKind(object, "Pod"));
  const owned = cluster.ownedBy(workload);
  if (workload.kind === "Deployment" && owned.length === 0 && cluster.gap("ReplicaSet", workload.metadata.namespace)) {
    const neighbours = cluster.list("Pod", workload.metadata.namespace);
    return neighbours.filter((pod) => deploymentByName(cluster, pod)?.metadata.name === workload.metadata.name);
  }
  return [...podsAmong(owned), ...owned.filter(isWorkload).flatMap((child) => podsAmong(cluster.ownedBy(child)))];
}

export function subjectOf(cluster: Cluster, pod: Pod): Subject {
  const state = !pod.spec.nodeName ? "pending" : isPending(pod) || isRejected(pod) ? "not-starting" : "running";
  return { state, pod, workload: workloadOf(cluster, pod) };
}
