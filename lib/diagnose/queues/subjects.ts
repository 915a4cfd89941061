import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { hasKueueGate } from "@/lib/k8s/queues";
import type { KueueWorkload } from "@/lib/k8s/types/queue";
import type { Job, Workload } from "@/lib/k8s/types/workload";
import { hasEnded, replicasOf } from "@/lib/k8s/workloads";
import { refusalOf } from "@/lib/simulate/queues/objects";
import { largestPodSet, podOfSet } from "@/lib/simulate/queues/pod-sets";
import { asAdmitted, standingFor } from "@/lib/simulate/queues/queued";
import { standingOf } from "@/lib/simulate/queues/standing";
import { isVariant, kueueWorkloadOf, openWorkloads, ownerRefOf } from "@/lib/simulate/queues/workloads";

export function isSuspendedJob(workload: Workload): workload is Job {
  if (workload.kind !== "Job" || !workload.spec.suspend || workload.metadata.deletionTimestamp) return false;
  return !hasEnded(workload) && replicasOf(workload) !== 0;
}

/** What Kueue holds is judged as it will be after admission, with the labels and tolerations of its flavors. */
export function afterQueue(cluster: Cluster, subject: Subject): Subject {
  const isHeld = subject.state === "not-created" || (subject.state === "pending" && hasKueueGate(subject.pod));
  const standing = isHeld ? standingFor(cluster, subject) : undefined;
  return standing ? { ...subject, pod: asAdmitted(subject.pod, standing) } : subject;
}

function waits(cluster: Cluster, workload: KueueWorkload): boolean {
  // A StatefulSet that is scaled to zero keeps its Workload on hold.
  const isIdle = refusalOf(workload)?.reason === "OnHold" || workload.metadata.deletionTimestamp;
  return !isIdle && !isVariant(workload) && standingOf(cluster, workload).holds.length > 0;
}

/** For an owner that is no built-in workload, such as a RayJob, the Workload's pod sets are all that there is. */
function podSetSubject(cluster: Cluster, workload: KueueWorkload): Subject[] {
  const podSet = largestPodSet(cluster, workload);
  return podSet ? [{ state: "not-created", pod: podOfSet(cluster, workload, podSet) }] : [];
}

/** Adds what has no pods because it is suspended or queued, and drops what MultiKueue runs in another cluster. */
export function withQueued(cluster: Cluster, troubled: Subject[], suspendedJobs: Subject[]): Subject[] {
  const workloadOf = ({ pod }: Subject): KueueWorkload | undefined => kueueWorkloadOf(cluster, pod);
  // The Jobs of a JobSet wait as one, under its name.
  const isPart = (job: Subject): boolean => {
    const workload = workloadOf(job);
    return workload !== undefined && !/^(Job|Workload)$/.test(ownerRefOf(workload).kind) && waits(cluster, workload);
  };
  const isElsewhere = (subject: Subject): boolean => Boolean(workloadOf(subject)?.status?.clusterName);
  const listed = [...troubled, ...suspendedJobs.filter((job) => !isPart(job))].filter(
    (subject) => !isElsewhere(subject),
  );
  const shown = new Set(listed.map(workloadOf));
  const others = openWorkloads(cluster)
    .filter((workload) => !shown.has(workload) && waits(cluster, workload))
    .flatMap((workload) => podSetSubject(cluster, workload));
  return [...listed, ...others].map((subject) => afterQueue(cluster, subject));
}
