import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { kindKey, namesOf, namespaceOf } from "@/lib/k8s/kinds";
import { hasKueueGate, PRIORITY_CLASS_LABEL, QUEUE_LABEL } from "@/lib/k8s/queues";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { KueueWorkload } from "@/lib/k8s/types/queue";
import type { Job } from "@/lib/k8s/types/workload";
import { replicasOf } from "@/lib/k8s/workloads";
import { withFlavors } from "./flavors";
import type { Hold } from "./hold";
import { getKueue, kueueGap, listKueue } from "./objects";
import { podSetOf } from "./pod-sets";
import { meantBy } from "./route";
import { type Standing, standingOf } from "./standing";
import { kueueWorkloadOf } from "./workloads";

export function suspendedJobOf({ state, workload }: Subject): Job | undefined {
  return state === "not-created" && workload?.kind === "Job" && workload.spec.suspend ? workload : undefined;
}

/** The Workload that Kueue would make for a Job or a pod. */
export function draftWorkload(object: KubeObject, pod: Pod, count: number): KueueWorkload {
  const { apiVersion, kind, metadata } = object;
  const { labels, annotations } = pod.metadata;
  return {
    apiVersion: "kueue.x-k8s.io/v1beta2",
    kind: "Workload",
    metadata: {
      name: "",
      namespace: namespaceOf(object),
      annotations: metadata.annotations,
      ownerReferences: [{ apiVersion, kind, name: metadata.name, controller: true }],
    },
    spec: {
      queueName: metadata.labels?.[QUEUE_LABEL],
      podSets: [{ name: "main", count, template: { metadata: { labels, annotations }, spec: pod.spec } }],
    },
  };
}

/** For a Job or a pod that is marked for Kueue, when its Workload was not read or does not exist. */
function standingWithoutWorkload(cluster: Cluster, object: KubeObject, pod: Pod, count: number): Standing {
  const standing = standingOf(cluster, draftWorkload(object, pod, count));
  const found = standing.holds.filter(({ code }) => code !== "queue-other");
  const named = object.metadata.labels?.[PRIORITY_CLASS_LABEL];
  const gap = kueueGap(cluster, "Workload", namespaceOf(object));
  if (gap) return { ...standing, holds: found.length > 0 ? found : [{ code: "queue-unread", gap }] };
  const classGap = kueueGap(cluster, "WorkloadPriorityClass");
  // If the files hold Workloads but no class, the missing Workload is evidence enough.
  const isMissing = !getKueue(cluster, "WorkloadPriorityClass", named) && (!classGap || classGap.cause === "absent");
  const priorityClass = isMissing ? named : undefined;
  const meant = meantBy(priorityClass, namesOf(listKueue(cluster, "WorkloadPriorityClass")));
  const absent: Hold = { code: "queue-no-workload", priorityClass, meant };
  return { ...standing, holds: [absent, ...found.filter(({ code }) => code !== "queue-unread")] };
}

/** The Job, or the object above it, that has Kueue's label. */
function labelledOwner(cluster: Cluster, job: Job): KubeObject | undefined {
  const above = controllerRef(job);
  const parent =
    above && above.kind !== "CronJob" ? cluster.get(kindKey(above), above.name, namespaceOf(job)) : undefined;
  return [parent, job].find((object) => object?.metadata.labels?.[QUEUE_LABEL] !== undefined);
}

/** Where a pod, or a workload that has none yet, stands with Kueue. Undefined if Kueue has nothing to do with it. */
export function standingFor(cluster: Cluster, subject: Subject): Standing | undefined {
  const { state, pod } = subject;
  if (state === "proposed") return undefined;
  const workload = kueueWorkloadOf(cluster, pod);
  const job = suspendedJobOf(subject);
  if (workload) {
    const standing = standingOf(cluster, workload);
    const isHeld = job !== undefined || (state === "pending" && hasKueueGate(pod));
    if (isHeld) return standing.holds.length > 0 ? standing : { ...standing, holds: [{ code: "queue-releasing" }] };
    return state === "not-created" ? standing : { ...standing, holds: [] };
  }
  if (state === "pending" && hasKueueGate(pod)) return standingWithoutWorkload(cluster, pod, pod, 1);
  const labelled = job && labelledOwner(cluster, job);
  return job && labelled && standingWithoutWorkload(cluster, labelled, pod, replicasOf(job) ?? 1);
}

/** A pod of a held Workload, as it will be once Kueue has admitted it. */
export function asAdmitted(pod: Pod, { workload, flavors }: Standing): Pod {
  const podSet = podSetOf(workload, pod);
  return withFlavors(pod, (podSet && flavors?.get(podSet)) ?? []);
}
