import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, workloadOf } from "@/lib/cluster/ownership";
import { injectorOf, LIMIT_RANGER, VPA_UPDATES } from "@/lib/k8s/injectors";
import { namespaceOf } from "@/lib/k8s/kinds";
import { amountOf } from "@/lib/k8s/quantity";
import { allContainers } from "@/lib/k8s/requests";
import { labelValue } from "@/lib/k8s/selectors";
import type { Container, Pod, PodSpec } from "@/lib/k8s/types/pod";
import type { LimitRange } from "@/lib/k8s/types/policy";
import type { Workload } from "@/lib/k8s/types/workload";
import { templateOf } from "@/lib/k8s/workloads";
import type { NodeRequirement } from "@/lib/scheduler/plugins/node-affinity/reasons";
import type { Imposed, Rewriter } from "./cause";
import { nodeRequirements } from "./near-misses/labels";

// What a pod has that its author did not write.

/** The template that this very pod was made from, where the cluster still has it. */
export function originOf(cluster: Cluster, pod: Pod, workload: Workload): PodSpec | undefined {
  const { kind, name = "" } = controllerRef(pod) ?? {};
  if (workload.kind === "StatefulSet") {
    const isCurrent = pod.metadata.labels?.["controller-revision-hash"] === workload.status?.updateRevision;
    return isCurrent ? workload.spec.template.spec : undefined;
  }
  const isImmutable = kind === "Job" || (kind === "ReplicaSet" && workload.kind === "Deployment");
  return isImmutable ? cluster.get(kind, name, namespaceOf(pod))?.spec.template.spec : undefined;
}

/** A DaemonSet replaces a waiting pod as soon as its template changes, unless it updates on delete. */
export function writtenSpec(cluster: Cluster, pod: Pod): PodSpec | undefined {
  const workload = workloadOf(cluster, pod);
  if (workload?.kind !== "DaemonSet") return workload && originOf(cluster, pod, workload);
  return workload.spec.updateStrategy?.type === "OnDelete" ? undefined : workload.spec.template.spec;
}

/** If the pod's own template is gone, only well-known sidecars are recognised, by name. */
export function isInjected(cluster: Cluster, pod: Pod, container: string): boolean {
  const has = (spec: PodSpec): boolean => allContainers(spec).some(({ name }) => name === container);
  const written = writtenSpec(cluster, pod);
  if (written) return !has(written);
  const workload = workloadOf(cluster, pod);
  const isWritten = workload ? has(templateOf(workload).spec) : allContainers(pod.spec).length === 1;
  return !isWritten && injectorOf(container) !== undefined;
}

const ADDED_RESOURCES = new Map([
  ["vpc.amazonaws.com/pod-eni", "the EKS webhook, for a SecurityGroupPolicy"],
  ["vpc.amazonaws.com/PrivateIPv4Address", "the EKS webhook, for Windows pods"],
]);

function mayBeDefaulted(cluster: Cluster, pod: Pod, resource: string): boolean {
  const namespace = namespaceOf(pod);
  if (pod.metadata.annotations?.[LIMIT_RANGER]?.includes(resource) || cluster.gap("LimitRange", namespace)) return true;
  return rangeDefaulting(cluster, namespace, resource) !== undefined;
}

export function rangeDefaulting(cluster: Cluster, namespace: string, resource: string): LimitRange | undefined {
  return cluster
    .list("LimitRange", namespace)
    .find(({ spec }) => spec.limits?.some((item) => (item.defaultRequest ?? item.default ?? item.max)?.[resource]));
}

/** Set if a waiting pod's request is not what its template, its limit or a LimitRange gave it. */
export function rewriterOf(cluster: Cluster, pod: Pod, container: Container, resource: string): Rewriter | undefined {
  const amount = amountOf(resource, container.resources?.requests?.[resource]);
  // A pod that has a node may have been resized since.
  if (amount === 0 || pod.spec.nodeName) return undefined;
  const spec = writtenSpec(cluster, pod);
  const written = spec && allContainers(spec).find(({ name }) => name === container.name);
  const own = written?.resources?.requests?.[resource] ?? written?.resources?.limits?.[resource];
  if (own !== undefined && amountOf(resource, own) === amount) return undefined;
  const [, autoscaler, updates] = /updated by ([^:]+):(.*)/.exec(pod.metadata.annotations?.[VPA_UPDATES] ?? "") ?? [];
  if (autoscaler && updates?.includes(`${resource} request`))
    return { by: `VerticalPodAutoscaler ${autoscaler}`, autoscaler };
  if (ADDED_RESOURCES.has(resource)) return { by: ADDED_RESOURCES.get(resource) };
  return written && (own !== undefined || !mayBeDefaulted(cluster, pod, resource)) ? {} : undefined;
}

const NAMESPACE_SELECTORS = ["scheduler.alpha.kubernetes.io/node-selector", "openshift.io/node-selector"];

function byObject(cluster: Cluster, pod: Pod, requirement: NodeRequirement): Imposed | undefined {
  const { key, source } = requirement;
  if (source !== "nodeSelector") return undefined;
  const { runtimeClassName = "" } = pod.spec;
  if (labelValue(cluster.get("RuntimeClass", runtimeClassName)?.scheduling?.nodeSelector, key) !== undefined)
    return { requirement, kind: "RuntimeClass", name: runtimeClassName };
  const name = namespaceOf(pod);
  const annotations = cluster.get("Namespace", name)?.metadata.annotations;
  const annotation = NAMESPACE_SELECTORS.find((each) =>
    annotations?.[each]?.split(",").some((pair) => pair.split("=")[0]?.trim() === key),
  );
  return annotation ? { requirement, kind: "Namespace", name, annotation } : undefined;
}

/** The first of these requirements that admission added. */
export function imposedAmong(cluster: Cluster, pod: Pod, requirements: NodeRequirement[]): Imposed | undefined {
  // A DaemonSet's controller ties each pod to its node with `matchFields`.
  const onLabels = requirements.filter(({ source }) => source !== "matchFields");
  if (onLabels.length === 0) return undefined;
  const [known] = onLabels.flatMap((requirement) => byObject(cluster, pod, requirement) ?? []);
  const written = known ? undefined : writtenSpec(cluster, pod);
  const requirement =
    written && onLabels.find(({ key }) => !nodeRequirements(written).some((each) => each.key === key));
  return requirement ? { requirement, kind: "webhook" } : known;
}
