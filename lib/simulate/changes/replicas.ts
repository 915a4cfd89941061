import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, controllingWorkload, isDaemonPod, podsOf } from "@/lib/cluster/ownership";
import { isKind } from "@/lib/k8s/kinds";
import { isFinished, isTerminating } from "@/lib/k8s/pods";
import type { Pod, PodSpec } from "@/lib/k8s/types/pod";
import type { StatefulSet, Workload } from "@/lib/k8s/types/workload";
import { templateOf } from "@/lib/k8s/workloads";
import { pinnedTo } from "../controllers/daemon-pods";
import { controllerPod } from "../controllers/desired-pods";
import { revisionOf } from "../controllers/revision";

// The pods that a controller makes next. A pod of the present template is the best model for them, since it also
// shows what webhooks add. Any other pod is made from the template.

/** The position among a StatefulSet's pods, from 0. */
export function indexIn(set: StatefulSet, pod: Pod): number {
  return Number(/\d+$/.exec(pod.metadata.name)?.[0]) - (set.spec.ordinals?.start ?? 0);
}

function isUpToDate(maker: Workload, pod: Pod): boolean {
  if (maker.kind === "StatefulSet") {
    const revision = maker.status?.updateRevision;
    const isHeldBack = indexIn(maker, pod) < (maker.spec.updateStrategy?.rollingUpdate?.partition ?? 0);
    return isHeldBack || (revision !== undefined && pod.metadata.labels?.["controller-revision-hash"] === revision);
  }
  // A Deployment makes a new ReplicaSet for each template. One that stands alone may have been edited.
  const isEditable = maker.kind === "ReplicaSet" || maker.kind === "ReplicationController";
  return !isEditable || controllerRef(maker)?.kind === "Deployment";
}

/** A pod that names its node skips the scheduler, so that only NoExecute taints keep it out. */
function withNodeName({ nodeName: _, ...spec }: PodSpec, nodeName: string | undefined): PodSpec {
  if (!nodeName) return spec;
  return {
    ...spec,
    nodeName,
    tolerations: [...(spec.tolerations ?? []), { operator: "Exists", effect: "NoSchedule" }],
  };
}

/** The pod that stands in for one that is deleted, before admission. It keeps the name, and so its claims. */
export function replacementOf(cluster: Cluster, pod: Pod): Pod {
  const maker = controllingWorkload(cluster, pod);
  const index = maker && isKind(maker, "StatefulSet") ? indexIn(maker, pod) : 0;
  const model = !maker || isUpToDate(maker, pod) ? pod : controllerPod(maker, revisionOf(cluster, maker).hash, index);
  const { name, namespace, ownerReferences } = pod.metadata;
  const home = isDaemonPod(pod) ? pod.spec.nodeName : undefined;
  const { labels, annotations } = model.metadata;
  return {
    ...pod,
    metadata: { name, namespace, labels, annotations, ownerReferences },
    spec: withNodeName(home ? pinnedTo(model.spec, home) : model.spec, maker && templateOf(maker).spec.nodeName),
    status: { phase: "Pending" },
  };
}

export function livePods(cluster: Cluster, workload: Workload): Pod[] {
  return podsOf(cluster, workload).filter((pod) => !isFinished(pod) && !isTerminating(pod));
}

function nthReplica(
  cluster: Cluster,
  workload: Workload | undefined,
  example: Pod | undefined,
): (index: number) => Pod {
  const revision = workload && revisionOf(cluster, workload);
  const current = workload ? livePods(cluster, workload).find((pod) => revision?.isCurrent(pod)) : example;
  const model = current && replacementOf(cluster, current);
  return (index) => {
    const made = workload && revision && controllerPod(workload, revision.hash, index);
    if (!model) return made as Pod;
    if (made && workload.kind === "StatefulSet")
      return { ...made, spec: { ...model.spec, volumes: made.spec.volumes } };
    const name = `${(workload ?? model).metadata.name}-new-${index + 1}`;
    return { ...model, metadata: { ...model.metadata, name } };
  };
}

/** Further replicas of a workload or, without one, copies of a pod, under names that are free. */
export function* moreReplicas(
  cluster: Cluster,
  of: { workload: Workload; pod?: Pod } | { workload?: Workload; pod: Pod },
): Generator<Pod, never> {
  const nth = nthReplica(cluster, of.workload, of.pod);
  for (let index = 0; ; index++) {
    const pod = nth(index);
    if (!cluster.get("Pod", pod.metadata.name, pod.metadata.namespace)) yield pod;
  }
}
