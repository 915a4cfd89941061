import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, podsOf, subjectOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { namespaceOf } from "@/lib/k8s/kinds";
import { isFinished, isPending } from "@/lib/k8s/pods";
import type { DaemonSet, Workload } from "@/lib/k8s/types/workload";
import { hasEnded, replicasOf, WORKLOAD_KINDS } from "@/lib/k8s/workloads";
import { admit } from "@/lib/simulate/admission/admit";
import { desiredPods, samplePod } from "@/lib/simulate/controllers/desired-pods";
import { reportedFailure } from "./detectors/creation";
import { rejectedSubjects } from "./detectors/rejected";
import { isSuspendedJob, withQueued } from "./queues/subjects";

const ADD_ON_LABELS =
  /^(addonmanager\.kubernetes\.io\/mode|kubernetes\.azure\.com\/managedby|eks\.amazonaws\.com\/component)$/;

/** Providers and charts ship DaemonSets for Windows or GPU nodes that a cluster may never have. */
function isStandingBy({ metadata, spec }: DaemonSet): boolean {
  const { nodeSelector, affinity } = spec.template.spec;
  return (
    Object.keys(metadata.labels ?? {}).some((key) => ADD_ON_LABELS.test(key)) ||
    /windows|non-existing/.test(JSON.stringify([nodeSelector, affinity?.nodeAffinity]))
  );
}

function isAtRest(workload: Workload): boolean {
  if (workload.metadata.deletionTimestamp) return true;
  if (workload.kind === "Job") return workload.spec.suspend === true || hasEnded(workload);
  return workload.kind === "Deployment" && workload.spec.paused === true;
}

/** The pod that a workload would create next, as admission would leave it. */
export function uncreatedSubject(cluster: Cluster, workload: Workload): Subject {
  return { state: "not-created", pod: admit(cluster, samplePod(cluster, workload)).pod, workload };
}

function lacksPods(cluster: Cluster, workload: Workload): boolean {
  if (isAtRest(workload) || replicasOf(workload) === 0) return false;
  const failure = reportedFailure(cluster, workload);
  if (failure?.standing) return true;
  // Without all of the namespace's pods, a missing one may just be unread.
  if (cluster.gap("Pod", namespaceOf(workload))) return false;
  const pods = podsOf(cluster, workload);
  const live = pods.filter((pod) => !isFinished(pod));
  if (workload.kind === "DaemonSet") {
    if (cluster.gap("Node")) return live.length === 0 && failure !== undefined;
    if (live.length > 0 && !failure) return false;
    const wanted = desiredPods(cluster, workload).length;
    return wanted > live.length || (live.length === 0 && !isStandingBy(workload));
  }
  if (live.length >= (replicasOf(workload) ?? 0)) return false;
  // An ordered StatefulSet creates no more until its Pending pod starts, and a Job pauses between tries.
  if (workload.kind === "StatefulSet" && workload.spec.podManagementPolicy !== "Parallel" && live.some(isPending))
    return false;
  if (failure || pods.length === 0) return true;
  return admit(cluster, samplePod(cluster, workload)).refusals.length > 0;
}

/** Each Job stands for itself: its CronJob creates no pods. */
function isOutermost(cluster: Cluster, workload: Workload): boolean {
  const owner = workload.kind === "ReplicaSet" ? controllerRef(workload) : undefined;
  if (owner?.kind !== "Deployment") return workload.kind !== "CronJob";
  return !cluster.get("Deployment", owner.name, workload.metadata.namespace);
}

function findTroubled(cluster: Cluster): Subject[] {
  const lacking = WORKLOAD_KINDS.flatMap((kind): Workload[] => cluster.list(kind)).filter(
    (workload) => isOutermost(cluster, workload) && lacksPods(cluster, workload),
  );
  const uncreated = (workload: Workload): Subject => uncreatedSubject(cluster, workload);
  const pending = cluster.pendingPods().map((pod) => subjectOf(cluster, pod));
  const troubled = [...pending, ...rejectedSubjects(cluster), ...lacking.map(uncreated)];
  return withQueued(cluster, troubled, cluster.list("Job").filter(isSuspendedJob).map(uncreated));
}

/** Every Pending pod, bound or not, the pods that a kubelet rejected, and then every workload whose pods were never created. */
export function troubledSubjects(cluster: Cluster): Subject[] {
  return cluster.memo(troubledSubjects, () => findTroubled(cluster));
}
