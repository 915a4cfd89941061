import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, workloadOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";

export interface RowName {
  kind: string;
  namespace: string;
  name: string;
}

/** What outlives the pod: its workload, else whatever controls it, else the pod itself. */
export function rowNameOf({ pod, workload }: Pick<Subject, "pod" | "workload">): RowName {
  const namespace = namespaceOf(pod);
  if (workload) return { kind: workload.kind, namespace, name: workload.metadata.name };
  const controller = controllerRef(pod);
  if (!controller || controller.kind === "Node") return { kind: "Pod", namespace, name: pod.metadata.name };
  const hash = `-${pod.metadata.labels?.["pod-template-hash"]}`;
  return controller.kind === "ReplicaSet" && controller.name.endsWith(hash)
    ? { kind: "Deployment", namespace, name: controller.name.slice(0, -hash.length) }
    : { kind: controller.kind, namespace, name: controller.name };
}

/** Kubernetes allows no slash in a name, but a file can hold one. */
export function idPart(text: string): string {
  return text.replaceAll("%", "%25").replaceAll("/", "%2F");
}

function textOf(part: string): string {
  return part.replaceAll("%2F", "/").replaceAll("%25", "%");
}

export function formatRowId({ kind, namespace, name }: RowName): string {
  return `${idPart(kind)}/${idPart(namespace)}/${idPart(name)}`;
}

export function rowIdOf(subject: Pick<Subject, "pod" | "workload">): string {
  return formatRowId(rowNameOf(subject));
}

export function rowOfPod(cluster: Cluster, pod: Pod): string {
  return rowIdOf({ pod, workload: workloadOf(cluster, pod) });
}

/** An id may end in a pod's name, to pick that pod for as long as it exists. */
export function parseRowId(id: string): RowName & { pod?: string } {
  const [kind = "", namespace = "", name = "", pod] = id.split("/").map(textOf);
  return { kind, namespace, name, pod };
}
